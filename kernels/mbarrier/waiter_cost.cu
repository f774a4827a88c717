// Warp 0 computes at full rate while one other warp waits for it to finish.
#include "backing_off.h"

KERNEL {
    constexpr u32 SCHEDULERS = 4, CHAINS = 8;
    SHARED(BarrierStorage, storage, 1);
    SHARED(u32, slots, SCHEDULERS + 1);
    const u32 warp = warp_uniform(warp_index());
    const u32 waiter = WAITER == waiter_same_scheduler ? SCHEDULERS : 1;
    slots[warp] = warp_slot();
    const Address barrier = make_barrier(storage, WARP);

    if (warp == 0) {
        const float one = float(launch.one), sign = -one;
        float values[CHAINS];
        UNROLLED for (u32 i = 0; i < CHAINS; i++) values[i] = float(i + launch.zero);
        const Timer timer = start_timer();
        TIMED_LOOP (step)
            UNROLLED for (u32 i = 0; i < CHAINS; i++) values[i] = multiply_add(values[i], sign, 1);
        float sum = 0;
        UNROLLED for (u32 i = 0; i < CHAINS; i++) sum += values[i];
        stop_timer(launch, timer, u32(sum));
        arrive(barrier);
        // An even number of steps brings each chain back to its start.
        CHECK(sum == CHAINS * (CHAINS - 1) / 2);
    } else if (warp == waiter && WAITER != waiter_none) {
        const Timer timer = start_timer();
        wait_backing_off(barrier, 0);
        stop_timer(launch, timer, 0, ROLE_SUPPORTING);
        const bool shares = (slots[0] - slots[waiter]) % SCHEDULERS == 0;
        CHECK(shares == (WAITER == waiter_same_scheduler));
    }
}
