#include "cli/options.h"

static bool list(Arena *arena, const Options *options, Error *error) {
    Plan plan;
    return plan_select(arena, &options->selection, &plan, error);
}

const Command list_command = {"list", "", 0, 0, "List benchmarks", SELECTION_OPTIONS, list};
