// The tools chosen for one build, and source text compiled by them.
#pragma once

#include "compile/sources.h"
#include "compile/tools.h"
#include "cuda/nvrtc_library.h"

// A tool that is absent or not needed has a null path.
typedef struct {
    const char *name; // of the compiler: "nvrtc"
    Target target;
    Tool compiler, disassembler, cccl;
    const Nvrtc *nvrtc; // once started
} Toolchain;

typedef struct {
    const char *name; // in messages
    const char *text;
    SourceFiles files; // that it may include
    bool cccl;
} Unit;

// All about the tools and their options that can change a unit's machine code or its listing.
const char *toolchain_key(Arena *arena, const Toolchain *toolchain, bool cccl);

// Loads the compiler. A build that finds everything in the cache never does.
bool toolchain_start(Arena *arena, Toolchain *toolchain, Error *error);

// Safe to call from several threads. A fault of the source is the output's complaint.
bool toolchain_compile(Arena *arena, const Toolchain *toolchain, const Unit *unit,
                       CompilerOutput *output, Error *error);

// The lines of a compiler's log that say what is wrong.
const char *summarize_complaint(Arena *arena, const char *log);
