// Atomic operations on a 32-bit word. typed_access.h has the other types, and cache hints.
// On an address that it can prove uniform, ptxas merges a warp's integer atomics into one.
#pragma once

#include <ptx/core.h>

WORD(op, add);
WORD(op, min);
WORD(op, max);
WORD(op, and);
WORD(op, or);
WORD(op, xor);
WORD(op, inc);
WORD(op, exch);
#define PTX_op_add ".add.u32"
#define PTX_op_min ".min.u32"
#define PTX_op_max ".max.u32"
#define PTX_op_and ".and.b32"
#define PTX_op_or ".or.b32"
#define PTX_op_xor ".xor.b32"
#define PTX_op_inc ".inc.u32"
#define PTX_op_exch ".exch.b32"

// clang-format off
#define atomic_load(order, scope, space, address) \
    PTX_U32("ld" PTX(order) PTX(scope) PTX(space) ".u32 %0, [%1];", "l"(Address(address)))
#define atomic_store(order, scope, space, address, value) \
    PTX_DO("st" PTX(order) PTX(scope) PTX(space) ".u32 [%0], %1;", "l"(Address(address)), "r"(u32(value)))

// These return the old value.
#define atomic_update(op, order, scope, space, address, value) \
    PTX_U32("atom" PTX(order) PTX(scope) PTX(space) PTX(op) " %0, [%1], %2;", "l"(Address(address)), "r"(u32(value)))
#define atomic_cas(order, scope, space, address, expected, value) \
    PTX_U32("atom" PTX(order) PTX(scope) PTX(space) ".cas.b32 %0, [%1], %2, %3;", "l"(Address(address)), "r"(u32(expected)), "r"(u32(value)))

// Relaxed or release, and any op but exch.
#define atomic_reduce(op, order, scope, space, address, value) \
    PTX_DO("red" PTX(order) PTX(scope) PTX(space) PTX(op) " [%0], %1;", "l"(Address(address)), "r"(u32(value)))
// clang-format on
