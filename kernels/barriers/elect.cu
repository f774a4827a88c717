// One lane of the warp stores its number, again and again.
#include <ptx/warp.h>
#include <timing.h>

DEVICE bool leads(u32 lane) {
    return LEADER == leader_elect ? elect_one() : lane == 0;
}

KERNEL {
    SHARED(u32, words, WARP);
    const u32 lane = lane_index();
    volatile u32 *word = words + lane;
    *word = WARP;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        if (leads(lane))
            *word = lane;
    }
    stop_timer(launch, timer);
    const bool led = leads(lane);
    CHECK(reduce_add(led) == 1 && *word == (led ? lane : WARP));
}
