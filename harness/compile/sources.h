// The files that a benchmark's kernel is made of, found by following its #include lines.
#pragma once

#include "plan/benchmark.h"

typedef struct {
    const char *name; // from the include root, as "ptx/core.h"
    const char *text;
    bool repeated; // the kernel or a quoted include: read again for each variant
} SourceFile;

typedef LIST(SourceFile) SourceFiles;

typedef struct {
    SourceFiles files; // the kernel first; none when it is missing
    Strings hoisted;   // what the repeated files include with <...>
    Strings macros;    // what they #define
} Sources;

// The benchmark's kernel as an #include names it: "mbarrier/arrive.cu".
const char *kernel_file(Arena *arena, const Benchmark *benchmark);

Sources kernel_sources(Arena *arena, const Benchmark *benchmark);

const char *sources_digest(Arena *arena, const Sources *sources);
