// Warp 0 works at its full rate while other warps wait for it to finish. Arithmetic competes with
// them for its scheduler, and shared stores for the path that their polls take too.
#include "backing_off.h"

constexpr u32 SCHEDULERS = 4, CHAINS = 8;

DEVICE void multiply(const Launch &launch) {
    const float sign = -float(launch.one);
    float values[CHAINS];
    UNROLLED for (u32 i = 0; i < CHAINS; i++) values[i] = float(i + launch.zero);
    const Timer timer = start_timer();
    TIMED_LOOP (step)
        UNROLLED for (u32 i = 0; i < CHAINS; i++) values[i] = multiply_add(values[i], sign, 1);
    float sum = 0;
    UNROLLED for (u32 i = 0; i < CHAINS; i++) sum += values[i];
    stop_timer(launch, timer, u32(sum));
    // An even number of steps brings each chain back to its start.
    CHECK(sum == CHAINS * (CHAINS - 1) / 2);
}

DEVICE void store(const Launch &launch) {
    SHARED(u32, words, CHAINS * WARP);
    volatile u32 *mine = words + lane_index();
    const Timer timer = start_timer();
    TIMED_LOOP (step)
        UNROLLED for (u32 i = 0; i < CHAINS; i++) mine[i * WARP] = timed_left;
    stop_timer(launch, timer);
    CHECK(mine[0] == 1);
}

KERNEL {
    SHARED(BarrierStorage, storage, 1);
    SHARED(u32, slots, 1024 / WARP);
    const u32 warp = warp_uniform(warp_index());
    slots[warp] = warp_slot();
    const Address barrier = make_barrier(storage, WARP);

    const bool alone = WAITER == waiter_same_scheduler || WAITER == waiter_other_scheduler;
    const u32 lone_waiter = WAITER == waiter_same_scheduler ? SCHEDULERS : 1;
    if (warp == 0) {
        WORK == work_fma ? multiply(launch) : store(launch);
        arrive(barrier);
    } else if (alone ? warp == lone_waiter : WAITER != waiter_none) {
        const Timer timer = start_timer();
        wait_backing_off(barrier, 0);
        stop_timer(launch, timer, 0, ROLE_SUPPORTING);
        CHECK((slots[warp] - slots[0]) % SCHEDULERS == warp % SCHEDULERS);
    }
}
