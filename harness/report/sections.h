// The parts of a benchmark's section in the table.
#pragma once

#include "report/page.h"

// What its numbers are, as "cycles (99th percentile), passes within 0.2%".
char *cost_legend(Arena *arena, const ViewBenchmark *benchmark);
// Its costs, with their footnotes. `mark_unaudited` is off where that is true of the whole report.
void print_costs(Page page, const ViewBenchmark *benchmark, bool mark_unaudited);

// The synchronizing and memory instructions in one operation, by the axes that change them.
void print_instructions(Page page, const ViewBenchmark *benchmark);
// Each of its loops in full, unless `printed` already has its hash.
void print_loops(Page page, const ViewBenchmark *benchmark, Index *printed, Arena *owner);
