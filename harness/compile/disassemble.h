// A cubin's functions, through `nvdisasm --emit-json`.
#pragma once

#include "compile/compile.h"

typedef struct {
    const char *name;
    Instructions instructions;
} Function;

typedef LIST(Function) Functions;

// Failures carry EXIT_UNAVAILABLE.
bool disassemble(Arena *arena, const Tool *nvdisasm, Bytes cubin, Functions *functions,
                 Error *error);

// False unless `json` is what nvdisasm prints.
bool parse_disassembly(Arena *arena, Bytes json, Functions *functions);

const Function *find_function(Functions functions, const char *name); // or null
