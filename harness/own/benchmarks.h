// A user's file as benchmarks: one for a .cu, and one for each function of the other kinds.
#pragma once

#include "own/file.h"
#include "plan/plan.h"

// Sets `selection->own`.
bool own_benchmarks(Arena *arena, const OwnFile *file, Selection *selection, Error *error);
