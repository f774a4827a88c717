// The source text that turns kernel files into variants:
//
//     #include <timing.h>                  hoisted from the kernels
//     namespace benchmark_0 {
//     WORD(space, shared);                 each word of each axis
//     namespace variant_0 {
//     #define SPACE space_shared           a word
//     #define BYTES 16                     a number
//     #define THREADS (launch.axis[2])     an axis passed at launch
//     #define UNROLL 32
//     #define SYMBOL mbarrier__arrive__...
//     #include "mbarrier/arrive.cu"
//     ...#undef of each, and of the kernel's own macros...
#pragma once

#include "compile/sources.h"
#include "plan/plan.h"

// Adds the `#include <...>` lines of the benchmark's kernel and of its quoted includes.
void add_hoisted_includes(Text *source, const Benchmark *benchmark);

// Adds `WORD(axis, value);` for each value of each axis that is not a number.
void add_words(Text *source, const Benchmark *benchmark);

// "SPACE" for the axis "space".
const char *axis_macro(Arena *arena, const Axis *axis);

// Adds the #define lines that tell this variant from the others of its benchmark.
void add_definitions(Text *source, const Variant *variant);

// One translation unit. Variants of one benchmark should be neighbours.
const char *generate_batch(Arena *arena, const Variant *const *variants, size_t count);
