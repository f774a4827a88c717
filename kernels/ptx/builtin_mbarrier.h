// mbarrier operations through LLVM's intrinsics.
#pragma once

#include <ptx/builtin.h>
#include <ptx/mbarrier.h>

// clang-format off
// These take a generic or a shared pointer.
#define EITHER_SPACE(type, function, name, ...) \
    INTRINSIC(type function(void *, ##__VA_ARGS__), "mbarrier." name); \
    INTRINSIC(type function##_shared(IN_SHARED void *, ##__VA_ARGS__), "mbarrier." name ".shared")
#define CALL_IN(space, function, barrier, ...) \
    ((space) == space_shared ? function##_shared((IN_SHARED void *)(barrier), ##__VA_ARGS__) \
                             : function((void *)(barrier), ##__VA_ARGS__))
EITHER_SPACE(u64, nvvm_arrive, "arrive");
EITHER_SPACE(u64, nvvm_drop, "arrive.drop");
EITHER_SPACE(u64, nvvm_arrive_no_complete, "arrive.noComplete", u32);
EITHER_SPACE(u64, nvvm_drop_no_complete, "arrive.drop.noComplete", u32);
EITHER_SPACE(bool, nvvm_test_token, "test.wait", u64);

// These, from LLVM 22, take only a shared one.
#define SHARED_ONLY(type, function, name, ...) \
    INTRINSIC(type function(IN_SHARED void *, __VA_ARGS__), "mbarrier." name ".scope.cta.space.cta")
SHARED_ONLY(u64, nvvm_arrive_count, "arrive", u32);
SHARED_ONLY(u64, nvvm_drop_count, "arrive.drop", u32);
SHARED_ONLY(u64, nvvm_arrive_relaxed, "arrive.relaxed", u32);
SHARED_ONLY(u64, nvvm_drop_relaxed, "arrive.drop.relaxed", u32);
SHARED_ONLY(u64, nvvm_arrive_expect_tx, "arrive.expect.tx", u32);
SHARED_ONLY(bool, nvvm_test_parity, "test.wait.parity", u32);
SHARED_ONLY(bool, nvvm_try_token, "try.wait", u64);
SHARED_ONLY(bool, nvvm_try_parity, "try.wait.parity", u32);
SHARED_ONLY(bool, nvvm_try_token_for, "try.wait.tl", u64, u32);
SHARED_ONLY(bool, nvvm_try_parity_for, "try.wait.parity.tl", u32, u32);

// Each is the counterpart of the wrapper in mbarrier.h that has mbarrier_ for builtin_.
#define builtin_arrive_count(arrival, order, space, barrier, count) \
    ((arrival) == arrival_arrive ? ((order) == order_relaxed ? nvvm_arrive_relaxed((IN_SHARED void *)(barrier), count) : nvvm_arrive_count((IN_SHARED void *)(barrier), count)) \
                                 : ((order) == order_relaxed ? nvvm_drop_relaxed((IN_SHARED void *)(barrier), count) : nvvm_drop_count((IN_SHARED void *)(barrier), count)))
#define builtin_arrive(arrival, order, space, barrier) \
    ((order) == order_relaxed ? builtin_arrive_count(arrival, order, space, barrier, 1) \
     : (arrival) == arrival_arrive ? CALL_IN(space, nvvm_arrive, barrier) : CALL_IN(space, nvvm_drop, barrier))
#define builtin_arrive_no_complete(arrival, space, barrier, count) \
    ((arrival) == arrival_arrive ? CALL_IN(space, nvvm_arrive_no_complete, barrier, count) : CALL_IN(space, nvvm_drop_no_complete, barrier, count))
#define builtin_arrive_expect_tx(space, barrier, bytes) nvvm_arrive_expect_tx((IN_SHARED void *)(barrier), bytes)
#define builtin_poll_token(wait, space, barrier, token) \
    ((wait) == wait_test_wait ? CALL_IN(space, nvvm_test_token, barrier, token) : nvvm_try_token((IN_SHARED void *)(barrier), token))
#define builtin_poll_parity(wait, space, barrier, parity) \
    ((wait) == wait_test_wait ? nvvm_test_parity((IN_SHARED void *)(barrier), parity) : nvvm_try_parity((IN_SHARED void *)(barrier), parity))
#define builtin_try_token_for(space, barrier, token, suspend_ns) nvvm_try_token_for((IN_SHARED void *)(barrier), token, suspend_ns)
#define builtin_try_parity_for(space, barrier, parity, suspend_ns) nvvm_try_parity_for((IN_SHARED void *)(barrier), parity, suspend_ns)
// clang-format on
