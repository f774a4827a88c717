// Two warps pass a turn through a flag in shared memory. A step is one round trip.
// gpubench: BACKOFF_NS=0,100 threads=64
#include <ptx/atomic.h>
#include <timing.h>

DEVICE void wait_for(Address flag, u32 turn) {
    POLL_WHILE (atomic_load(order_acquire, scope_cta, space_shared, flag) != turn)
        if (BACKOFF_NS > 0)
            sleep_ns(BACKOFF_NS);
}

KERNEL {
    SHARED(u32, turns, 1);
    const Address flag = shared_address(space_shared, turns);
    if (thread_index() == 0)
        turns[0] = 0;
    sync_block();

    // One lane of each of the first two warps plays. Alone, a warp would wait for ever.
    if (block_warps() >= 2 && warp_index() < 2 && lane_index() == 0) {
        const Timer timer = start_timer();
        TIMED_LOOP (step) {
            const u32 turn = 2 * step + warp_index();
            wait_for(flag, turn);
            atomic_store(order_release, scope_cta, space_shared, flag, turn + 1);
        }
        stop_timer(launch, timer);
    }

    sync_block();
    CHECK(turns[0] == 2 * STEPS);
}
