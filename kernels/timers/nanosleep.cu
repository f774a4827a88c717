// Sleeps start at scattered times, since back to back they would lock on to the wake-up timer.
#include <timing.h>

KERNEL {
    bool advanced = true;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        spin_cycles(high_half(u64(step * 0x9e3779b9U) * (4 * SLEEP_NS + 64)));
        const u64 start = read_clock64();
        sleep_ns(SLEEP_NS);
        const s64 slept = s64(read_clock64() - start);
        record_sample(launch, step, slept);
        advanced &= slept > 0;
    }
    stop_timer(launch, timer);
    CHECK(advanced);
}
