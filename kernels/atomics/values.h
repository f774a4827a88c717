// Values that show whether an operation did its work: what a word starts as, the operand, and what
// the word must hold after any number of operations.
#pragma once

#include <ptx/memory.h>
#include <ptx/typed_access.h>

// Where the words are. `remote` is the shared memory of the other block in a cluster of two.
WORD(memory, global);
WORD(memory, shared);
WORD(memory, remote);

DEVICE Bits every_word(u32 word) {
    return {word, word, word, word};
}

// A value that the compiler cannot see through: given a constant, it picks other instructions.
DEVICE Bits hidden(Bits bits, u32 one) {
    return {bits.x * one, bits.y * one, bits.z * one, bits.w * one};
}

// What adding 1.0 `count` times gives. The sum stops where 1.0 is half a unit in the last place.
DEVICE u64 float_sum(u32 count, u32 fraction_bits, u32 bias) {
    const u64 unit = 1ULL << fraction_bits, sum = count < 2 * unit ? count : 2 * unit;
    u32 exponent = 0;
    for (u32 shift = 16; shift > 0; shift /= 2)
        exponent += sum >> exponent >> shift ? shift : 0;
    const u64 fraction = (sum << (63 - exponent) >> (63 - fraction_bits)) - unit;
    return count ? (bias + exponent) * unit + fraction : 0;
}

DEVICE Bits sum_of_ones(u32 type, u32 count) {
    if (type == type_f16 || type == type_f16x2 || type == type_f16x8)
        return every_word(u32(float_sum(count, 10, 15)) * (type == type_f16 ? 1 : 0x10001));
    if (type == type_bf16)
        return every_word(u32(float_sum(count, 7, 127)));
    if (type == type_f32 || type == type_f32x2 || type == type_f32x4)
        return every_word(u32(float_sum(count, 23, 127)));
    const u64 sum = type == type_f64 ? float_sum(count, 52, 1023) : count;
    return {u32(sum), u32(sum >> 32), 0, 0};
}

// 6 and 3 give a different result under each of min, and, or and xor.
DEVICE Bits first_value(u32 op) {
    return every_word(op == op_add || op == op_inc || op == op_max ? 0 : 6);
}

DEVICE Bits operand_for(u32 op, u32 type) {
    return op == op_add ? sum_of_ones(type, 1) : every_word(op == op_inc ? ~1U : 3);
}

// `count` is at least one.
DEVICE Bits value_after(u32 op, u32 type, u32 count) {
    if (op == op_add || op == op_inc)
        return sum_of_ones(type, count);
    if (op == op_load || (op == op_xor && count % 2 == 0))
        return first_value(op);
    return every_word(op == op_and ? 2 : op == op_or ? 7 : op == op_xor ? 5 : 3);
}

// The operation on this value, with itself as the operand, leaves it as it is.
DEVICE Bits fixed_point(u32 op) {
    return every_word(op == op_add || op == op_inc || op == op_xor ? 0 : 3);
}

DEVICE bool same_bits(u32 type, Bits a, Bits b) {
    const u32 bytes = type_bytes(type);
    return a.x == b.x && (bytes < 8 || a.y == b.y) && (bytes < 16 || (a.z == b.z && a.w == b.w));
}

// A word that depends on all of the value. ptxas narrows even an atomic load to the words used.
DEVICE u32 all_words(u32 type, Bits bits) {
    const u32 bytes = type_bytes(type);
    return bits.x | (bytes < 8 ? 0 : bits.y) | (bytes < 16 ? 0 : bits.z | bits.w);
}

// Each value has whole words to itself, or the CAS loops of 16-bit neighbours would collide.
DEVICE u32 type_pitch(u32 type) {
    return type_bytes(type) < 4 ? 4 : type_bytes(type);
}
