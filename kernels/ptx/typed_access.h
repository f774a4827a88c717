// One wrapper for every atom, red, atomic load and atomic store, of any type and with any cache
// hint. Its text is put together from the tables below, one row for each value of an axis.
#pragma once

#include <access_words.h>
#include <ptx/atomic.h>

#define TABLE_ROW(table, word) TABLE_ROW_PASTED(table, word)
#define TABLE_ROW_PASTED(table, word) table##_##word

// clang-format off

// How a type's register `name` is declared and filled from four words, spelled, and emptied.
#define FILL_16(name, x, y, z, w) ".reg .b16 " name "; cvt.u16.u32 " name ", " x ";"
#define FILL_32(name, x, y, z, w) ".reg .b32 " name "; mov.b32 " name ", " x ";"
#define FILL_64(name, x, y, z, w) ".reg .b64 " name "; mov.b64 " name ", {" x ", " y "};"
#define FILL_128(name, x, y, z, w) FILL_64(name "0", x, y, , ) FILL_64(name "1", z, w, , ) \
    ".reg .b128 " name "; mov.b128 " name ", {" name "0, " name "1};"
#define FILL_256(name, x, y, z, w) FILL_64(name "0", x, y, , ) FILL_64(name "1", z, w, , ) \
    FILL_64(name "2", x, y, , ) FILL_64(name "3", z, w, , )
#define FILL_NONE(name, x, y, z, w) ""
#define EMPTY_HALVES "mov.b64 {%0, %1}, v0; mov.b64 {%2, %3}, v1;"

//                                      in arithmetic    as bits   fill       value               empty
#define TYPES_type_u32(row)          row(".u32",          ".b32",   FILL_32,   "v",                "mov.b32 %0, v;")
#define TYPES_type_s32(row)          row(".s32",          ".b32",   FILL_32,   "v",                "mov.b32 %0, v;")
#define TYPES_type_u64(row)          row(".u64",          ".b64",   FILL_64,   "v",                "mov.b64 {%0, %1}, v;")
#define TYPES_type_f16(row)          row(".noftz.f16",    ".b16",   FILL_16,   "v",                "cvt.u32.u16 %0, v;")
#define TYPES_type_bf16(row)         row(".noftz.bf16",   ".b16",   FILL_16,   "v",                "cvt.u32.u16 %0, v;")
#define TYPES_type_f16x2(row)        row(".noftz.f16x2",  ".b32",   FILL_32,   "v",                "mov.b32 %0, v;")
#define TYPES_type_f32(row)          row(".f32",          ".b32",   FILL_32,   "v",                "mov.b32 %0, v;")
#define TYPES_type_f64(row)          row(".f64",          ".b64",   FILL_64,   "v",                "mov.b64 {%0, %1}, v;")
#define TYPES_type_f32x2(row)        row(".v2.f32",       "",       FILL_NONE, "{%0, %1}",         "")
#define TYPES_type_f32x4(row)        row(".v4.f32",       "",       FILL_NONE, "{%0, %1, %2, %3}", "")
#define TYPES_type_f16x8(row)        row(".noftz.v4.f16x2", "",     FILL_NONE, "{%0, %1, %2, %3}", "")
#define TYPES_type_b128(row)         row("",              ".b128",  FILL_128,  "v",                "mov.b128 {v0, v1}, v;" EMPTY_HALVES)
#define TYPES_type_b256(row)         row("",              ".v4.b64", FILL_256, "{v0, v1, v2, v3}", "or.b64 v0, v0, v2; or.b64 v1, v1, v3;" EMPTY_HALVES)
#define ARITHMETIC_TYPE(arithmetic, bits, fill, value, empty) arithmetic
#define BITS_TYPE(arithmetic, bits, fill, value, empty) bits
#define FILL_OPERANDS(arithmetic, bits, fill, value, empty) fill("v", "%0", "%1", "%2", "%3") fill("c", "%6", "%7", "%8", "%9")
#define VALUE_OPERAND(arithmetic, bits, fill, value, empty) value
#define EMPTY_RESULT(arithmetic, bits, fill, value, empty) empty

#define FORM_form_atom(modifiers, value) "atom" modifiers " " value ", [%4], " value
#define FORM_form_red(modifiers, value) "red" modifiers " [%4], " value
#define MODIFY_TEXT(form, modifiers, op, column, type) FORM_##form(modifiers op type(column), type(VALUE_OPERAND))

#define OPS_op_add(form, modifiers, type) MODIFY_TEXT(form, modifiers, ".add", ARITHMETIC_TYPE, type)
#define OPS_op_min(form, modifiers, type) MODIFY_TEXT(form, modifiers, ".min", ARITHMETIC_TYPE, type)
#define OPS_op_max(form, modifiers, type) MODIFY_TEXT(form, modifiers, ".max", ARITHMETIC_TYPE, type)
#define OPS_op_inc(form, modifiers, type) MODIFY_TEXT(form, modifiers, ".inc", ARITHMETIC_TYPE, type)
#define OPS_op_and(form, modifiers, type) MODIFY_TEXT(form, modifiers, ".and", BITS_TYPE, type)
#define OPS_op_or(form, modifiers, type) MODIFY_TEXT(form, modifiers, ".or", BITS_TYPE, type)
#define OPS_op_xor(form, modifiers, type) MODIFY_TEXT(form, modifiers, ".xor", BITS_TYPE, type)
#define OPS_op_exch(form, modifiers, type) MODIFY_TEXT(form, modifiers, ".exch", BITS_TYPE, type)
#define OPS_op_cas(form, modifiers, type) "atom" modifiers ".cas" type(BITS_TYPE) " v, [%4], c, v"
#define OPS_op_load(form, modifiers, type) "ld" modifiers type(BITS_TYPE) " " type(VALUE_OPERAND) ", [%4]"
#define OPS_op_store(form, modifiers, type) "st" modifiers type(BITS_TYPE) " [%4], " type(VALUE_OPERAND)

// A volatile access has no scope.
#define ORDERS_order_relaxed(scope) ".relaxed" PTX(scope)
#define ORDERS_order_acquire(scope) ".acquire" PTX(scope)
#define ORDERS_order_release(scope) ".release" PTX(scope)
#define ORDERS_order_acq_rel(scope) ".acq_rel" PTX(scope)
#define ORDERS_order_volatile(scope) ".volatile"

#define BY_MODIFIER(row, modifier) row(modifier, "", "mov.b64 %0, 0;")
#define BY_POLICY(row, kind, operands) row(".L2::cache_hint", ", %5", "createpolicy" kind ".b64 %0, " operands ";")
#define HINTS_hint_none(row)               BY_MODIFIER(row, "")
#define HINTS_hint_evict_first(row)        BY_POLICY(row, ".fractional.L2::evict_first", "1.0")
#define HINTS_hint_evict_normal(row)       BY_POLICY(row, ".fractional.L2::evict_normal", "1.0")
#define HINTS_hint_evict_last(row)         BY_POLICY(row, ".fractional.L2::evict_last", "1.0")
#define HINTS_hint_evict_unchanged(row)    BY_POLICY(row, ".fractional.L2::evict_unchanged", "1.0")
#define HINTS_hint_fractional(row)         BY_POLICY(row, ".fractional.L2::evict_last.L2::evict_first", "0.5")
#define HINTS_hint_range(row)              BY_POLICY(row, ".range.global.L2::evict_last.L2::evict_first", "[%1], %2, %3")
#define HINTS_hint_l1_evict_first(row)     BY_MODIFIER(row, ".L1::evict_first")
#define HINTS_hint_l1_evict_normal(row)    BY_MODIFIER(row, ".L1::evict_normal")
#define HINTS_hint_l1_evict_last(row)      BY_MODIFIER(row, ".L1::evict_last")
#define HINTS_hint_l1_evict_unchanged(row) BY_MODIFIER(row, ".L1::evict_unchanged")
#define HINTS_hint_l1_no_allocate(row)     BY_MODIFIER(row, ".L1::no_allocate")
#define HINTS_hint_l2_evict_first(row)     BY_MODIFIER(row, ".L2::evict_first")
#define HINTS_hint_l2_evict_normal(row)    BY_MODIFIER(row, ".L2::evict_normal")
#define HINTS_hint_l2_evict_last(row)      BY_MODIFIER(row, ".L2::evict_last")
#define HINTS_hint_prefetch_64(row)        BY_MODIFIER(row, ".L2::64B")
#define HINTS_hint_prefetch_128(row)       BY_MODIFIER(row, ".L2::128B")
#define HINTS_hint_prefetch_256(row)       BY_MODIFIER(row, ".L2::256B")
#define HINT_MODIFIER(modifier, operand, create) modifier
#define HINT_OPERAND(modifier, operand, create) operand
#define HINT_CREATE(modifier, operand, create) create

// The policy that `hint` needs, if any, for accesses to `bytes` from `base`.
#define create_policy(hint, base, bytes) \
    PTX_U64(TABLE_ROW(HINTS, hint)(HINT_CREATE), "l"(Address(base)), "r"(u32(bytes) / 2), "r"(u32(bytes)))

// Returns what was in memory; a red or a store returns `value`. Only cas reads `expected`.
#define typed_access(form, op, type, order, scope, space, hint, address, value, expected, policy) \
    [&] { \
        Bits ptx_bits = value; \
        const Bits ptx_expected = expected; \
        asm volatile("{" TABLE_ROW(TYPES, type)(FILL_OPERANDS) \
                     TABLE_ROW(OPS, op)(form, TABLE_ROW(ORDERS, order)(scope) PTX(space) TABLE_ROW(HINTS, hint)(HINT_MODIFIER), TABLE_ROW(TYPES, type)) \
                     TABLE_ROW(HINTS, hint)(HINT_OPERAND) ";" TABLE_ROW(TYPES, type)(EMPTY_RESULT) "}" \
                     : "+r"(ptx_bits.x), "+r"(ptx_bits.y), "+r"(ptx_bits.z), "+r"(ptx_bits.w) \
                     : "l"(Address(address)), "l"(u64(policy)), \
                       "r"(ptx_expected.x), "r"(ptx_expected.y), "r"(ptx_expected.z), "r"(ptx_expected.w) \
                     : "memory"); \
        return ptx_bits; \
    }()
// clang-format on
