// The twin of kernels/ptx/typed_access.h.
#pragma once

#include <access_words.h>
#include <ptx/atomic.h>

DEVICE u64 create_policy(u32, Address, u32) {
    return 0;
}

template <typename To, typename From> DEVICE To model_cast(From from) {
    To to{};
    __builtin_memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

// Adds two 16-bit floats that are zero or positive and normal, rounding to nearest even.
DEVICE unsigned short model_add_halves(u32 a, u32 b, u32 fraction_bits) {
    if (!a || !b)
        return (unsigned short)(a | b);
    const u32 dropped = 23 - fraction_bits;
    const u32 rebias = fraction_bits == 10 ? (127 - 15) << 23 : 0;
    const float sum =
        model_cast<float>((a << dropped) + rebias) + model_cast<float>((b << dropped) + rebias);
    const u32 bits = model_cast<u32>(sum) - rebias;
    return (unsigned short)((bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped);
}

template <typename Element, typename Combine>
DEVICE Bits model_by_element(Bits old, Bits value, u32 bytes, Combine combine) {
    struct Elements {
        Element at[sizeof(Bits) / sizeof(Element)];
    };
    Elements left = model_cast<Elements>(old);
    const Elements right = model_cast<Elements>(value);
    for (u32 i = 0; i < bytes / sizeof(Element); i++)
        left.at[i] = combine(left.at[i], right.at[i]);
    return model_cast<Bits>(left);
}

DEVICE Bits model_combine_typed(u32 op, u32 type, Bits old, Bits value) {
    const u32 bytes = type_bytes(type);
    const auto integers = [=](auto a, auto b) { return model_combine(op, a, b); };
    const auto floats = [](auto a, auto b) { return a + b; };
    const auto halves = [=](u32 a, u32 b) {
        return model_add_halves(a, b, type == type_bf16 ? 7 : 10);
    };
    if (type == type_u32)
        return model_by_element<u32>(old, value, bytes, integers);
    if (type == type_s32)
        return model_by_element<int>(old, value, bytes, integers);
    if (type == type_u64)
        return model_by_element<u64>(old, value, bytes, integers);
    REQUIRE(op == op_add && type != type_b128 && type != type_b256, "no such atomic on this type");
    if (type == type_f64)
        return model_by_element<double>(old, value, bytes, floats);
    if (type == type_f32 || type == type_f32x2 || type == type_f32x4)
        return model_by_element<float>(old, value, bytes, floats);
    return model_by_element<unsigned short>(old, value, bytes, halves);
}

DEVICE Bits typed_access(u32 form, u32 op, u32 type, u32, u32, u32 space, u32, Address address,
                         Bits value, Bits expected, u64) {
    model::operation();
    const u32 bytes = type_bytes(type), held = bytes < sizeof(Bits) ? bytes : sizeof(Bits);
    char *const location = static_cast<char *>(model::access(space, address, bytes));
    Bits old = value;
    old.x = 0;
    __builtin_memcpy(&old, location, held);
    if (op == op_load || (op == op_cas && __builtin_memcmp(&old, &expected, held) != 0))
        return old;
    const bool replaces = op == op_store || op == op_exch || op == op_cas;
    const Bits stored = replaces ? value : model_combine_typed(op, type, old, value);
    for (u32 offset = 0; offset < bytes; offset += held)
        __builtin_memcpy(location + offset, &stored, held);
    model::changed(location);
    return form == form_red || op == op_store ? value : old;
}
