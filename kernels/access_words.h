// The words and the value type of ptx/typed_access.h.
#pragma once

#include <ptx/core.h>

WORD(form, atom);
WORD(form, red);
WORD(op, cas);
WORD(op, load);
WORD(op, store);
WORD(order, volatile);
WORD(hint, none);
WORD(hint, evict_first);

WORD(type, u32);
WORD(type, s32);
WORD(type, u64);
WORD(type, f16);
WORD(type, bf16);
WORD(type, f16x2);
WORD(type, f16x8);
WORD(type, f32);
WORD(type, f32x2);
WORD(type, f32x4);
WORD(type, f64);
WORD(type, b128);
WORD(type, b256);

// A value of any type, lowest word first. A 256-bit one is these bits twice.
struct Bits {
    u32 x, y, z, w;
};

DEVICE u32 type_bytes(u32 type) {
    if (type == type_f16 || type == type_bf16)
        return 2;
    if (type == type_u64 || type == type_f64 || type == type_f32x2)
        return 8;
    if (type == type_b128 || type == type_f32x4 || type == type_f16x8)
        return 16;
    return type == type_b256 ? 32 : 4;
}
