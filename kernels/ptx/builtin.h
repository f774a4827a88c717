// The other side of `via`: what the compiler makes of its own intrinsics and scoped atomics, where
// inline PTX would hide its choices. What a compiler lacks is declared and never defined, so that
// a kernel which reaches it does not compile.
#pragma once

#include <ptx/core.h>

// clang-format off
#ifdef __clang__
// clang has no builtin for most of LLVM's newer intrinsics, but an assembler name reaches any.
#define INTRINSIC(declaration, name) __device__ declaration asm("llvm.nvvm." name)
#define IN_SHARED __attribute__((address_space(3)))
#define builtin_clock64 __nvvm_read_ptx_sreg_clock64
#else
#define INTRINSIC(declaration, name) __device__ declaration
#define IN_SHARED
#define builtin_clock64 clock64
#endif

INTRINSIC(u32 builtin_clock(), "read.ptx.sreg.clock");
INTRINSIC(u64 builtin_globaltimer(), "read.ptx.sreg.globaltimer");
INTRINSIC(u32 builtin_globaltimer_lo(), "read.ptx.sreg.globaltimer.lo");

// clang-format on
