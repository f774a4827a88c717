// What the timed loop itself costs a trip. Unrolling spreads this over the steps of other cases.
#include <timing.h>

KERNEL {
    u32 value = launch.zero;
    const Timer timer = start_timer();
    TIMED_LOOP (step)
        KEEP_LOOP(value);
    stop_timer(launch, timer, value);
    // v * v + 1 flips the lowest bit.
    CHECK(value % 2 == launch.trips % 2);
}
