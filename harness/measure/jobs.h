// From planned cases to the plain data that workers get, and the order in which they get it.
#pragma once

#include "compile/compile.h"
#include "measure/protocol.h"

// Writes the cubins and symbols to a memory file for KERNELS_FD, and makes a job of each planned
// case whose variant compiled. `*jobs` is parallel to the plan's cases; their shapes keep their
// strings, which mean nothing to a worker.
bool jobs_make(Arena *arena, const Plan *plan, const Build *build, const DeviceLimits *limits,
               Job **jobs, int *kernels, Error *error);

// Fills `order` with the numbers of the first `count` cases. Groups are shuffled, and so are the
// cases in each, but a group stays together. The same pass always gets the same order.
void shuffle_cases(const PlannedCase *cases, size_t count, unsigned pass, size_t *order);
