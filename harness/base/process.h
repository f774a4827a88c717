// Other programs, run directly and never through a shell. Safe to call from several threads.
#pragma once

#include "base/file.h"

typedef struct {
    int status; // the exit status, or 128 plus the signal
    Bytes out, err;
} ProcessResult;

// Runs `argv` (null-terminated, found on PATH) in `folder` (null: here) with `input` on its
// standard input, and waits. Fails, with EXIT_UNAVAILABLE, only when the program cannot be started.
bool process_run(Arena *arena, const char *const *argv, const char *folder, Bytes input,
                 ProcessResult *result, Error *error);

// The path of an executable on PATH, or null. A name with a slash is checked as it is.
const char *find_program(Arena *arena, const char *name);

// A nameless file that holds `content`, positioned at its start; -1 with errno set on failure.
int memory_file(Bytes content);
