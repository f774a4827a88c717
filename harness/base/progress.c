#include "base/progress.h"

#include "base/numbers.h"
#include "base/text.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 24 };
static const double BAR_SECONDS = 0.1, LINE_SECONDS = 2;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

Progress progress_start(const char *label, size_t total) {
    double now = monotonic_seconds();
    return (Progress){.label = label,
                      .total = total,
                      .started = now,
                      .shown_at = now,
                      .terminal = isatty(STDERR_FILENO) && !same(getenv("TERM"), "dumb")};
}

static void draw_bar(Progress *progress, double fraction, const char *status) {
    char bar[BAR_WIDTH + 1] = {0}, line[256];
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < (int)(fraction * BAR_WIDTH) ? '#' : '-';
    snprintf(line, sizeof line, "%s [%s] %s", progress->label, bar, status);
    // A line that wraps cannot be drawn over.
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : 80) - 1, line);
    progress->bar_visible = true;
}

static void show(Progress *progress, double elapsed) {
    double fraction = (double)progress->done / (double)progress->total;
    double left = ceil(elapsed * (1 - fraction) / fraction);
    char status[64];
    snprintf(status, sizeof status, "%d%%, %.0f %s left", (int)(100 * fraction),
             left < 120 ? left : left / 60, left < 120 ? "s" : "min");
    if (progress->terminal)
        draw_bar(progress, fraction, status);
    else
        message("%s: %s", progress->label, status);
}

void progress_show(Progress *progress) {
    if (progress->terminal)
        draw_bar(progress, 0, "0%");
}

void progress_advance(Progress *progress, size_t count) {
    pthread_mutex_lock(&lock);
    progress->done += count;
    double now = monotonic_seconds(), elapsed = now - progress->started;
    // Plain lines come at ever longer intervals, so that a long job fills no log.
    double interval = progress->terminal ? BAR_SECONDS : fmax(LINE_SECONDS, elapsed / 2);
    if (progress->done && progress->done < progress->total &&
        now - progress->shown_at >= interval) {
        progress->shown_at = now;
        show(progress, elapsed);
    }
    pthread_mutex_unlock(&lock);
}

void progress_clear(Progress *progress) {
    pthread_mutex_lock(&lock);
    if (progress->bar_visible)
        fputs("\r\033[K", stderr);
    progress->bar_visible = false;
    pthread_mutex_unlock(&lock);
}
