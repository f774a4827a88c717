// A chain of fetch_add, each on the next line of a ring so that no one line's place in L2 decides
// the cost. The PTX form spells out the state space and the fence that the library picks.
#include <cuda/atomic>
#include <ptx/atomic.h>
#include <ptx/fence.h>
#include <timing.h>

constexpr u32 LINES = 256, LINE_BYTES = 128;

DEVICE u32 add_in_library(u32 *word, u32 value) {
    constexpr auto scope = SCOPE == scope_cta   ? cuda::thread_scope_block
                           : SCOPE == scope_gpu ? cuda::thread_scope_device
                                                : cuda::thread_scope_system;
    constexpr auto order = ORDER == order_relaxed   ? cuda::memory_order_relaxed
                           : ORDER == order_acq_rel ? cuda::memory_order_acq_rel
                                                    : cuda::memory_order_seq_cst;
    return cuda::atomic_ref<u32, scope>(*word).fetch_add(value, order);
}

DEVICE u32 add_in_ptx(Address word, u32 value) {
    if (ORDER == order_relaxed)
        return atomic_update(op_add, order_relaxed, SCOPE, SPACE, word, value);
    if (ORDER == order_acq_rel)
        return atomic_update(op_add, order_acq_rel, SCOPE, SPACE, word, value);
    fence(order_sc, SCOPE);
    return atomic_update(op_add, order_acquire, SCOPE, SPACE, word, value);
}

KERNEL {
    SHARED(u32, shared_words, LINES * LINE_BYTES / 4);
    u32 *ring = SPACE == space_shared ? shared_words
                                      : (u32 *)launch.data + block_index() * LINES * LINE_BYTES / 4;
    ring += thread_index(); // zero, but a uniform address would be aggregated across the warp
    ROLLED for (u32 i = 0; i < LINES; i++) ring[i * LINE_BYTES / 4] = 0;
    const Address first =
        SPACE == space_shared ? shared_address(space_shared, ring) : Address(ring);

    u32 old = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        // Where a trip cannot wrap round the ring, its addresses are constants from its first.
        const bool wraps = LINES % UNROLL != 0;
        const u32 row = (wraps ? step : timed_trip * UNROLL) % LINES, line = wraps ? 0 : timed_copy;
        const u32 value = old & launch.zero | 1;
        old = VIA == via_library
                  ? add_in_library(ring + row * (LINE_BYTES / 4) + line * (LINE_BYTES / 4), value)
                  : add_in_ptx(first + row * LINE_BYTES + line * LINE_BYTES, value);
    }
    stop_timer(launch, timer, old);
    CHECK(old == (STEPS - 1) / LINES);
}
