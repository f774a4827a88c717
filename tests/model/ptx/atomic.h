// The twin of kernels/ptx/atomic.h.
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

template <typename T> DEVICE T model_combine(u32 op, T old, T value) {
    switch (op) {
    case op_add:
        return T(u64(old) + u64(value));
    case op_min:
        return value < old ? value : old;
    case op_max:
        return value > old ? value : old;
    case op_and:
        return old & value;
    case op_or:
        return old | value;
    case op_xor:
        return old ^ value;
    case op_inc:
        return old >= value ? 0 : old + 1;
    default:
        REQUIRE(op == op_exch, "an atomic with an unknown op");
        return value;
    }
}

DEVICE u32 atomic_load(u32 order, u32, u32 space, Address address) {
    REQUIRE(order == order_relaxed || order == order_acquire, "a load that releases");
    return model::load<u32>(space, address);
}

DEVICE void atomic_store(u32 order, u32, u32 space, Address address, u32 value) {
    REQUIRE(order == order_relaxed || order == order_release, "a store that acquires");
    model::store<u32>(space, address, value);
}

DEVICE u32 atomic_update(u32 op, u32, u32, u32 space, Address address, u32 value) {
    return model::update<u32>(space, address,
                              [=](u32 old) { return model_combine(op, old, value); });
}

DEVICE u32 atomic_cas(u32, u32, u32 space, Address address, u32 expected, u32 value) {
    return model::update<u32>(space, address,
                              [=](u32 old) { return old == expected ? value : old; });
}

DEVICE void atomic_reduce(u32 op, u32 order, u32 scope, u32 space, Address address, u32 value) {
    REQUIRE(op != op_exch && (order == order_relaxed || order == order_release),
            "a red that exchanges or acquires");
    atomic_update(op, order, scope, space, address, value);
}
