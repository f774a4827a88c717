// A hot set of counters, one to a sector, competes for L2 with a stream that is read round and
// round. The first warps of each block walk the set; the others read the stream. One side is
// measured, and the other keeps going until it is done.
#define MEMORY memory_global
#define SPACE space_global
#define ORDER order_relaxed
#define SCOPE scope_gpu
#include "atomics/subject.h"

constexpr u32 HOT_THREADS = 128, SECTOR_BYTES = 32, STREAM_LOAD_BYTES = 16, STREAM_IN_FLIGHT = 4;

// A thread's way through a region that the whole grid covers in equal strides.
struct Walk {
    Address first;
    u32 stride, bytes, offset;
};

DEVICE Walk start_walk(Address region, u64 bytes, u32 thread, u32 threads, u32 pitch) {
    return {region + (block_index() * threads + thread) * pitch, grid_blocks() * threads * pitch,
            u32(bytes), 0};
}

DEVICE Address next_address(Walk &walk) {
    const Address address = walk.first + walk.offset;
    walk.offset = walk.offset + walk.stride < walk.bytes ? walk.offset + walk.stride : 0;
    return address;
}

// Returns the steps made. `finished` counts the measured threads that are done.
template <typename Step>
DEVICE u32 play_role(const Launch &launch, bool is_measured, Address finished, u32 others,
                     const u32 &result, Step step_once) {
    const Timer timer = start_timer();
    if (is_measured) {
        TIMED_LOOP (step)
            step_once(timed_copy);
        stop_timer(launch, timer, result);
        atomic_reduce(op_add, order_relaxed, scope_cta, space_shared, finished, launch.one);
        return STEPS;
    }
    u32 steps = 0;
    ROLLED for (; steps == 0 || load_volatile(space_shared, finished) != others; steps += UNROLL) {
        UNROLLED for (u32 copy = 0; copy < UNROLL; copy++) step_once(copy);
    }
    stop_timer(launch, timer, result, ROLE_SUPPORTING);
    return steps;
}

DEVICE void walk_hot_set(const Launch &launch, bool is_measured, Address finished) {
    Walk walk = start_walk(launch.data, launch.extra[0], thread_index(), HOT_THREADS, SECTOR_BYTES);
    const u64 policy = create_policy(HINT, launch.data, launch.extra[0]);
    const Bits operand = hidden(operand_for(OP, TYPE), launch.one);
    u32 result = 0;
    const u32 others = block_threads() - HOT_THREADS;
    const u32 steps = play_role(launch, is_measured, finished, others, result, [&](u32) {
        const Address counter = address_after(launch, next_address(walk), result);
        const Bits old = operate(counter, operand, operand, policy);
        result = has_result() ? old.x : 0;
    });
    const u32 lap = walk.bytes / walk.stride, visits = (steps + lap - 1) / lap;
    CHECK(OP == op_load ? result == 0 : holds_bits(walk.first, value_after(OP, TYPE, visits)));
}

DEVICE Bits load_stream(Address address, u64 policy) {
    const Bits unset = every_word(~0U);
    if (STREAM_HINT == stream_hint_none)
        return typed_access(form_atom, op_load, type_b128, ORDER, SCOPE, SPACE, hint_none, address,
                            unset, unset, 0);
    return typed_access(form_atom, op_load, type_b128, ORDER, SCOPE, SPACE, hint_evict_first,
                        address, unset, unset, policy);
}

DEVICE void read_stream(const Launch &launch, bool is_measured, Address finished) {
    Walk walk = start_walk(launch.stream, launch.extra[1], thread_index() - HOT_THREADS,
                           block_threads() - HOT_THREADS, STREAM_LOAD_BYTES);
    const u64 policy = create_policy(hint_evict_first, 0, 0);
    u32 seen = 0;
    play_role(launch, is_measured, finished, HOT_THREADS, seen, [&](u32 copy) {
        seen |= all_words(type_b128, load_stream(next_address(walk), policy));
        if (copy % STREAM_IN_FLIGHT == STREAM_IN_FLIGHT - 1)
            walk.first = address_after(launch, walk.first, seen);
    });
    CHECK(seen == 0);
}

DEVICE void compete(const Launch &launch, bool hot_set_is_measured) {
    SHARED(u32, finished_threads, 1);
    const Address finished = shared_address(space_shared, finished_threads);
    if (thread_index() == 0)
        store_volatile(space_shared, finished, 0);
    sync_block();
    if (warp_uniform(thread_index()) < HOT_THREADS)
        walk_hot_set(launch, hot_set_is_measured, finished);
    else
        read_stream(launch, !hot_set_is_measured, finished);
}
