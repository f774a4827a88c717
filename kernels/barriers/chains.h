// Times `next`, which the kernel defines along with `first` and `after`: on one chain for latency,
// or on several that take turns for the issue cost.
#include <timing.h>

constexpr u32 MAX_CHAINS = 8;

DEVICE void run_chains(const Launch &launch) {
    const u32 chains = COST == cost_latency ? 1 : MAX_CHAINS, lane = lane_index() + launch.zero;
    // Loaded one by one, so that ptxas cannot tell that the chains are equal.
    SHARED(u32, seeds, 1024);
    volatile u32 *seed = seeds + thread_index();
    *seed = first(launch, lane);
    u32 values[MAX_CHAINS];
    UNROLLED for (u32 i = 0; i < chains; i++) values[i] = *seed;

    const Timer timer = start_timer();
    TIMED_LOOP (step)
        values[timed_copy % chains] = next(values[timed_copy % chains], lane);
    u32 all = ~0U, any = 0;
    UNROLLED for (u32 i = 0; i < chains; i++) all &= values[i], any |= values[i];
    stop_timer(launch, timer, any);
    CHECK(all == any && any == after(launch, STEPS / chains, lane));
}
