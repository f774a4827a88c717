// One lane of the warp counts the steps.
#include <ptx/warp.h>
#include <timing.h>

KERNEL {
    SHARED(u32, counts, 32);
    volatile u32 *count = counts + warp_index();
    const bool is_first = lane_index() == 0;
    u32 led = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        if (LEADER == leader_elect ? elect_one() : is_first)
            *count = ++led;
    }
    stop_timer(launch, timer, led);
    sync_warp();
    CHECK(reduce_add(led) == STEPS && *count == STEPS);
}
