// From variants to machine code: generated, batched, compiled in parallel, disassembled and cached.
#pragma once

#include "base/file.h"
#include "plan/plan.h"

typedef struct {
    const char *predicate; // "@!P0", or ""
    const char *opcode;
    const char *operands; // as nvdisasm's JSON spells them, or ""
} Instruction;

// A function and the helper routines that it calls. Instruction i is at address 16 * i.
typedef LIST(Instruction) Instructions;

typedef struct {
    const char *failure;       // the compiler's complaint, or null
    size_t cubin;              // in Build.cubins
    Instructions instructions; // empty without a disassembler
} CompiledVariant;

typedef struct {
    CompiledVariant *variants; // parallel to Plan.variants
    LIST(Bytes) cubins;        // filled only on request
} Build;
