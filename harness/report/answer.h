// A benchmark's answer in words, computed from its data.
#pragma once

#include "report/view.h"

// One or two sentences: the cost or its range, and what each contrast shows. For an inspect
// report, the loops and where they differ. `in_ns` prefers nanoseconds to cycles.
char *benchmark_answer(Arena *arena, const ViewBenchmark *benchmark, bool in_ns);
