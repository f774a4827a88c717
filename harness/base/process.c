#include "base/process.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int memory_file(Bytes content) {
    int descriptor = memfd_create("gpubench", MFD_CLOEXEC);
    if (descriptor < 0)
        return -1;
    if (write_all(descriptor, content.data, content.size) && lseek(descriptor, 0, SEEK_SET) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

static bool read_back(Arena *arena, int descriptor, Bytes *content, Error *error) {
    return file_read(arena, formatted(arena, "/proc/self/fd/%d", descriptor), SIZE_MAX / 4, content,
                     error);
}

// Returns 0 or an errno value.
static int spawn_and_wait(const char *const *argv, const char *folder, const int streams[3],
                          int *status) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (folder)
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    pid_t child;
    int cause = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!cause && waitpid(child, status, 0) < 0)
        cause = errno == EINTR ? 0 : errno;
    return cause;
}

bool process_run(Arena *arena, const char *const *argv, const char *folder, Bytes input,
                 ProcessResult *result, Error *error) {
    // Files, unlike pipes, cannot fill up and deadlock the two sides.
    int streams[3] = {memory_file(input), memory_file((Bytes){0}), memory_file((Bytes){0})};
    int status = 0;
    bool opened = streams[0] >= 0 && streams[1] >= 0 && streams[2] >= 0;
    int cause = opened ? spawn_and_wait(argv, folder, streams, &status) : errno;
    result->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    bool ok = cause ? fail(error, EXIT_UNAVAILABLE, "cannot run %s: %s", argv[0], strerror(cause))
                    : read_back(arena, streams[1], &result->out, error) &&
                          read_back(arena, streams[2], &result->err, error);
    for (int i = 0; i < 3; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return ok;
}

static bool is_program(const char *path) {
    return access(path, X_OK) == 0 && !is_folder(path);
}

const char *find_program(Arena *arena, const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    const char *search_path = getenv("PATH");
    Strings folders = split(arena, search_path ? search_path : "", ":");
    FOR_EACH (folder, folders) {
        const char *path = formatted(arena, "%s/%s", *folder, name);
        if (is_program(path))
            return path;
    }
    return NULL;
}
