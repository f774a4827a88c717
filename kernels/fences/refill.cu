// An acquire wider than the block empties L1, and the loads after it pay for that.
#include <ptx/fence.h>
#include <ptx/memory.h>
#include <timing.h>

KERNEL {
    constexpr u32 RING = 64, LINE_BYTES = 128;
    const Address ring = launch.data + block_index() * RING * LINE_BYTES;
    ROLLED for (u32 i = 0; i < RING; i++)
        store_address(ring + i * LINE_BYTES, ring + (i + 1) % RING * LINE_BYTES);
    Address at = address_after(launch, ring, thread_index());
    ROLLED for (u32 i = 0; i < RING; i++) at = load_address_through_l1(at);

    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        if (ORDER == order_acquire)
            fence(order_acquire, SCOPE);
        if (ORDER == order_acq_rel)
            fence(order_acq_rel, SCOPE);
        UNROLLED for (u32 i = 0; i < LOADS; i++) at = load_address_through_l1(at);
    }
    stop_timer(launch, timer, at);
    CHECK(at - ring == STEPS * LOADS % RING * LINE_BYTES);
}
