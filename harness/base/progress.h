// Progress on standard error: a bar with the time left on a terminal, a few plain lines in a pipe.
// Work that ends within a moment prints nothing.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *label; // as "compiling 200 kernels"
    size_t total, done;
    double started, shown_at;
    bool terminal, bar_visible;
} Progress;

Progress progress_start(const char *label, size_t total);

// Draws the empty bar at once, for work whose first advance is seconds away.
void progress_show(Progress *progress);

// Counts `count` more units as done. Safe to call from several threads.
void progress_advance(Progress *progress, size_t count);

// Erases the bar: call it at the end, and before any message. The next advance draws it again.
void progress_clear(Progress *progress);
