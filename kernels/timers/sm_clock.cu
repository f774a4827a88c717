// Counts cycles from one edge of globaltimer to a later one, so that its tick adds no error.
#include <timing.h>

DEVICE u64 first_reading_after(u64 time) {
    u64 now;
    ROLLED do now = read_globaltimer();
    while (now <= time)
        ;
    return now;
}

KERNEL {
    constexpr u64 WINDOW_NS = 50000;
    bool ticked = true;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const u64 start_ns = first_reading_after(read_globaltimer()), start = read_clock64();
        const u64 ns = first_reading_after(start_ns + WINDOW_NS) - start_ns;
        const u64 cycles = read_clock64() - start;
        record_sample(launch, step, (u32(cycles) * 1000 + u32(ns) / 2) / u32(ns));
        ticked &= cycles > 0;
    }
    stop_timer(launch, timer);
    CHECK(ticked);
}
