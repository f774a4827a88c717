// Three clock64 reads, with the read under test between the last two. The first gap is subtracted.
#include <timing.h>

DEVICE u64 read_timer() {
    if (TIMER == timer_clock64)
        return read_clock64();
    if (TIMER == timer_clock)
        return read_clock();
    return TIMER == timer_globaltimer ? read_globaltimer() : read_globaltimer_lo();
}

KERNEL {
    const u64 first = read_timer();
    // Per thread, or ptxas reads into a uniform register with a slower instruction.
    u64 last = 0, kept = thread_index();
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const u64 a = read_clock64(), b = read_clock64();
        last = read_timer();
        const u64 c = read_clock64();
        record_sample(launch, step, s64(c - b) - s64(b - a));
        kept += last;
    }
    stop_timer(launch, timer, kept);
    CHECK(int(last - first) >= 0);
}
