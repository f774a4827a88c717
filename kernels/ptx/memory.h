// Ordinary loads and stores that the compiler keeps as they are written.
#pragma once

#include <ptx/core.h>

// clang-format off
#define load_volatile(space, address) PTX_U32("ld.volatile" PTX(space) ".u32 %0, [%1];", "l"(Address(address)))
#define store_volatile(space, address, value) PTX_DO("st.volatile" PTX(space) ".u32 [%0], %1;", "l"(Address(address)), "r"(u32(value)))
#define load_weak(space, address) PTX_U32("ld" PTX(space) ".u32 %0, [%1];", "l"(Address(address)))
#define store_weak(space, address, value) PTX_DO("st" PTX(space) ".u32 [%0], %1;", "l"(Address(address)), "r"(u32(value)))

// For pointer chases in global memory.
#define load_address_through_l1(address) PTX_U64("ld.global.u64 %0, [%1];", "l"(address))
#define load_address_from_l2(address) PTX_U64("ld.global.cg.u64 %0, [%1];", "l"(address))
#define store_address(address, value) PTX_DO("st.global.u64 [%0], %1;", "l"(address), "l"(value))

#define generic_to_shared(address) PTX_U64("cvta.to.shared.u64 %0, %1;", "l"(address))
#define shared_to_generic(address) PTX_U64("cvta.shared.u64 %0, %1;", "l"(address))
// clang-format on
