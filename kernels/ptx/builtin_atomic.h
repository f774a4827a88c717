// Integer atomics through the compiler's scoped atomics: clang's, or NVRTC's from 12.8 on. They
// take only literals for an order and a scope, so each axis goes through a table.
#pragma once

#include <ptx/builtin.h>
#include <ptx/typed_access.h>

// clang-format off
#ifdef __clang__
#define SCOPED(name) __scoped_atomic_##name
#define SCOPED_ORDER(name) __ATOMIC_##name
#define SCOPED_scope_cta __MEMORY_SCOPE_WRKGRP
#define SCOPED_scope_cluster __MEMORY_SCOPE_CLUSTR
#define SCOPED_scope_gpu __MEMORY_SCOPE_DEVICE
#define SCOPED_scope_sys __MEMORY_SCOPE_SYSTEM
#define SCOPED_space_global(type, address) (__attribute__((address_space(1))) type *)(address)
#define SCOPED_space_shared(type, address) (IN_SHARED type *)(address)
#else
#define SCOPED(name) __nv_atomic_##name
#define SCOPED_ORDER(name) __NV_ATOMIC_##name
#define SCOPED_scope_cta __NV_THREAD_SCOPE_BLOCK
#define SCOPED_scope_cluster __NV_THREAD_SCOPE_CLUSTER
#define SCOPED_scope_gpu __NV_THREAD_SCOPE_DEVICE
#define SCOPED_scope_sys __NV_THREAD_SCOPE_SYSTEM
#define SCOPED_space_global(type, address) (type *)__cvta_global_to_generic(address)
#define SCOPED_space_shared(type, address) (type *)__cvta_shared_to_generic(address)
#endif
#define SCOPED_space_generic(type, address) (type *)(address)
#define SCOPED_type_u32 u32
#define SCOPED_type_u64 u64

#define SCOPED_order_relaxed SCOPED_ORDER(RELAXED)
#define SCOPED_order_acquire SCOPED_ORDER(ACQUIRE)
#define SCOPED_order_release SCOPED_ORDER(RELEASE)
#define SCOPED_order_acq_rel SCOPED_ORDER(ACQ_REL)
// A cas that fails has only read.
#define ON_FAILURE_order_relaxed SCOPED_order_relaxed
#define ON_FAILURE_order_acquire SCOPED_order_acquire
#define ON_FAILURE_order_release SCOPED_order_relaxed
#define ON_FAILURE_order_acq_rel SCOPED_order_acquire

// Each uses the pointer `p`, the value `v` and the expected value `c`, and leaves its result in `v`.
#define SCOPED_UPDATE(name, order, scope) v = SCOPED(name)(p, v, SCOPED_##order, SCOPED_##scope)
#define SCOPED_op_add(order, scope) SCOPED_UPDATE(fetch_add, order, scope)
#define SCOPED_op_min(order, scope) SCOPED_UPDATE(fetch_min, order, scope)
#define SCOPED_op_max(order, scope) SCOPED_UPDATE(fetch_max, order, scope)
#define SCOPED_op_and(order, scope) SCOPED_UPDATE(fetch_and, order, scope)
#define SCOPED_op_or(order, scope) SCOPED_UPDATE(fetch_or, order, scope)
#define SCOPED_op_xor(order, scope) SCOPED_UPDATE(fetch_xor, order, scope)
#define SCOPED_op_exch(order, scope) SCOPED_UPDATE(exchange_n, order, scope)
#define SCOPED_op_load(order, scope) v = SCOPED(load_n)(p, SCOPED_##order, SCOPED_##scope)
#define SCOPED_op_store(order, scope) SCOPED(store_n)(p, v, SCOPED_##order, SCOPED_##scope)
#define SCOPED_op_cas(order, scope) \
    SCOPED(compare_exchange_n)(p, &c, v, false, SCOPED_##order, ON_FAILURE_##order, SCOPED_##scope); v = c

#define SCOPED_via_ptx(op, type, order, scope, space, address, value, expected) (value)
#define SCOPED_via_builtin(op, type, order, scope, space, address, value, expected) \
    [&] { \
        typedef SCOPED_##type Word; \
        const auto p = SCOPED_##space(Word, address); \
        Bits scoped_bits = value; \
        Word v = Word(u64(scoped_bits.y) << 32 | scoped_bits.x), c = Word(u64((expected).y) << 32 | (expected).x); \
        SCOPED_##op(order, scope); \
        scoped_bits.x = u32(v); \
        if (sizeof v > 4) \
            scoped_bits.y = u32(u64(v) >> 32); \
        return scoped_bits; \
    }()

// Like typed_access, for an atom, a load or a store of a u32 or a u64. Nothing of it is compiled
// unless `via` is via_builtin, since a compiler may lack these or refuse the type.
#define builtin_access(via, op, type, order, scope, space, address, value, expected) \
    TABLE_ROW(SCOPED, via)(op, type, order, scope, space, address, value, expected)
// clang-format on
