// Another compiler's output, taken the rest of the way to machine code. Nothing is cached.
#pragma once

#include "compile/compile.h"
#include "own/file.h"

// Like build_variants, for a .ptx, .cubin or .ll. A file that its tool refuses is EXIT_BAD_INPUT.
bool build_foreign(Arena *arena, Toolchain *toolchain, const OwnFile *file, const Plan *plan,
                   BuildRequest request, Build *build, Error *error);
