// What `nightly` decides, apart from files and GPUs.
#pragma once

#include "compare/compare.h"

typedef struct {
    Baseline *history; // of tonight's report
    Baseline *pin;     // null without one
    double threshold;
    bool init; // a GPU with no nights of its own starts its history, whatever its peers measured
    // Measures these cases again in fresh processes.
    bool (*measure_again)(void *context, Strings ids, Report *again, Error *error);
    void *context;
} NightRequest;

// Compares, has each suspect measured again, and writes the verdicts into `tonight`. It does all
// that even when it fails with measure_again's error; the suspects are then inconclusive.
bool judge_night(Arena *arena, NightRequest request, Report *tonight, Comparison *comparison,
                 Error *error);

typedef struct {
    Arena *arena;
    // Null selects every case.
    bool (*selects)(const void *context, const ReportDevice *device, const char *id);
    const void *context;
    // A restart throws away the nights that show a case's noise. So a case that is only
    // inconclusive, or has no verdict, is accepted only when the user has named it.
    bool named;
    Index settled; // each GPU's selected cases whose latest verdict has been seen
    Strings ids;   // accepted so far, once for each GPU
} Acceptance;

// Takes archived nights newest first. Cuts `night` down to the selected cases whose latest verdict
// it holds and that regressed, and marks them as accepted: a night that restarts their baselines.
void accept_night(Acceptance *acceptance, Report *night);
