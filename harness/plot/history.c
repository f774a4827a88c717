// What happened in the machines' nights.
#include "plot/trends.h"

#include <stdlib.h>
#include <string.h>

static const char *or_unknown(const char *text) {
    return text ? text : "unknown";
}

static const char *describe_change(Arena *arena, const Night *before, const Night *night) {
    Strings parts = {0};
    if (!same(before->driver, night->driver))
        PUSH(arena, &parts,
             formatted(arena, "driver %s → %s", or_unknown(before->driver),
                       or_unknown(night->driver)));
    if (!same(before->toolchain, night->toolchain))
        PUSH(arena, &parts,
             formatted(arena, "%s → %s", or_unknown(before->toolchain),
                       or_unknown(night->toolchain)));
    return parts.count ? join(arena, parts, ", ") : NULL;
}

// The GPUs of one host change together, and that is one change.
static void add_changes(Arena *arena, const Machine *machine, Index *seen, History *history) {
    for (size_t i = 1; i < machine->nights.count; i++) {
        const Night *night = &machine->nights.items[i];
        const char *text = describe_change(arena, night - 1, night);
        if (text && index_add(arena, seen, formatted(arena, "%.10s %s", night->started, text)) ==
                        history->changes.count)
            PUSH(arena, &history->changes, (Change){night, text});
    }
}

static void add_regressions(const Site *site, size_t m, History *history) {
    const Machine *machine = &site->machines.list.items[m];
    for (size_t id = 0; id < site->machines.ids.keys.count; id++) {
        Regression found = {.id = site->machines.ids.keys.items[id], .machine = m};
        FOR_EACH (night, machine->nights) {
            const Sample *sample = night_sample(night, id);
            if (!sample)
                continue;
            if (sample->regressed && !found.lasts)
                found.since = night->started;
            found.nights += sample->regressed;
            found.lasts = sample->regressed;
        }
        if (found.nights)
            PUSH(site->arena, &history->regressions, found);
    }
}

static int by_time(const void *left, const void *right) {
    double a = ((const Change *)left)->night->time, b = ((const Change *)right)->night->time;
    return (a > b) - (a < b);
}

static int by_urgency(const void *left, const void *right) {
    const Regression *a = left, *b = right;
    return a->lasts != b->lasts ? b->lasts - a->lasts : strcmp(b->since, a->since);
}

History site_history(const Site *site) {
    History history = {0};
    Index seen = {0};
    for (size_t m = 0; m < site->machines.list.count; m++) {
        const Machine *machine = &site->machines.list.items[m];
        if (machine->nights.count < 2)
            continue;
        history.any = true;
        FOR_EACH (night, machine->nights)
            extent_add(&history.time, night->time);
        add_changes(site->arena, machine, &seen, &history);
        add_regressions(site, m, &history);
    }
    if (history.changes.count)
        qsort(history.changes.items, history.changes.count, sizeof(Change), by_time);
    if (history.regressions.count)
        qsort(history.regressions.items, history.regressions.count, sizeof(Regression), by_urgency);
    return history;
}
