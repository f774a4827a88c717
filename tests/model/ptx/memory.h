// The twin of kernels/ptx/memory.h.
#pragma once

#include <ptx/core.h>

// clang-format off
#define load_volatile(space, address) model::load<u32>(space, Address(address))
#define store_volatile(space, address, value) model::store<u32>(space, Address(address), u32(value))
#define load_weak load_volatile
#define store_weak store_volatile

DEVICE Address load_address_through_l1(Address address) { return model::load<u64>(space_global, address); }
DEVICE Address load_address_from_l2(Address address) { return model::load<u64>(space_global, address); }
DEVICE void store_address(Address address, Address value) { model::store<u64>(space_global, address, value); }

DEVICE Address generic_to_shared(Address address) { return model::shared_offset((void *)address); }
DEVICE Address shared_to_generic(Address address) { return Address(model::locate(space_shared, address, 0, 1)); }
// clang-format on
