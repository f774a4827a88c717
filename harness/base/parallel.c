#include "base/parallel.h"

#include "base/file.h"
#include "base/numbers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

// Compilers recurse deeply, and a thread's default stack follows a limit that may be small.
enum { STACK_BYTES = 16 << 20 };

static const char *read_or_empty(Arena *arena, const char *folder, const char *name) {
    Bytes content;
    Error ignored;
    const char *path = formatted(arena, "%s/%s", folder, name);
    return file_read(arena, path, 1 << 20, &content, &ignored) ? content.data : "";
}

// Version 2 keeps "quota period" in one file, version 1 in two. No limit is "max" or -1.
static size_t quota_of(Arena *arena, const char *folder) {
    const char *text = formatted(arena, "%s %s %s", read_or_empty(arena, folder, "cpu.max"),
                                 read_or_empty(arena, folder, "cpu.cfs_quota_us"),
                                 read_or_empty(arena, folder, "cpu.cfs_period_us"));
    Strings words = split(arena, text, " \n");
    uint64_t quota, period;
    if (words.count < 2 || !parse_unsigned(words.items[0], &quota) ||
        !parse_unsigned(words.items[1], &period) || !quota || !period)
        return SIZE_MAX;
    return (quota + period - 1) / period;
}

size_t cgroup_cpus(const char *root, const char *group) {
    Arena arena = {0};
    const char *folder = root;
    size_t cpus = quota_of(&arena, folder);
    Strings names = split(&arena, group, "/");
    FOR_EACH (name, names) {
        folder = formatted(&arena, "%s/%s", folder, *name);
        cpus = smaller(cpus, quota_of(&arena, folder));
    }
    arena_free(&arena);
    return cpus;
}

size_t usable_cpus(void) {
    cpu_set_t mask;
    size_t cpus =
        (size_t)(sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask)
                                                               : sysconf(_SC_NPROCESSORS_ONLN));
    Arena arena = {0};
    Strings lines = split(&arena, read_or_empty(&arena, "/proc/self", "cgroup"), "\n");
    FOR_EACH (line, lines) { // "0::/group" in version 2, "4:cpu,cpuacct:/group" in version 1
        const char *group = strchr(*line, '/');
        if (group && starts_with(*line, "0::"))
            cpus = smaller(cpus, cgroup_cpus("/sys/fs/cgroup", group));
        else if (group && contains_string(split(&arena, *line, ":,"), "cpu"))
            cpus = smaller(cpus, cgroup_cpus("/sys/fs/cgroup/cpu", group));
    }
    arena_free(&arena);
    return cpus;
}

typedef struct {
    Job *job;
    void *context;
    size_t count;
    atomic_size_t next;
} Queue;

typedef struct {
    Queue *queue;
    Arena arena;
    pthread_t thread;
} Worker;

static void *work(void *argument) {
    Worker *worker = argument;
    Queue *queue = worker->queue;
    for (size_t index; (index = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        queue->job(&worker->arena, index, queue->context);
    return NULL;
}

void parallel_for(Arena *arena, size_t count, Job *job, void *context) {
    Queue queue = {.job = job, .context = context, .count = count};
    size_t wanted = count > 1 ? smaller(count, usable_cpus()) : 1, started = 1;
    Worker *workers = NEW(arena, Worker, wanted);
    for (size_t i = 0; i < wanted; i++)
        workers[i].queue = &queue;

    // The calling thread works too, so a thread that cannot be started only costs time.
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    while (started < wanted &&
           pthread_create(&workers[started].thread, &attributes, work, &workers[started]) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    work(&workers[0]);

    for (size_t i = 0; i < started; i++) {
        if (i > 0)
            pthread_join(workers[i].thread, NULL);
        arena_adopt(arena, &workers[i].arena);
    }
}
