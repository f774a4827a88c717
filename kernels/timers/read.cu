// Two gaps between clock64 reads: one holds a single read under test, the other eight more.
#include <ptx/builtin.h>
#include <timing.h>

DEVICE u64 read_by_builtin() {
    if (TIMER == timer_clock64)
        return builtin_clock64();
    if (TIMER == timer_clock)
        return builtin_clock();
    return TIMER == timer_globaltimer ? builtin_globaltimer() : builtin_globaltimer_lo();
}

DEVICE u64 read_timer() {
    if (VIA == via_builtin)
        return read_by_builtin();
    if (TIMER == timer_clock64)
        return read_clock64();
    if (TIMER == timer_clock)
        return read_clock();
    return TIMER == timer_globaltimer ? read_globaltimer() : read_globaltimer_lo();
}

KERNEL {
    constexpr u32 MORE = 8, READS = MORE + 2;
    SHARED(volatile u64, kept, READS + 3);
    SHARED(volatile u32, narrow_kept, READS);
    const bool narrow = TIMER == timer_clock || TIMER == timer_globaltimer_lo;
    const u64 first = read_timer();
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        u64 readings[READS];
        const u64 a = read_clock64();
        readings[0] = read_timer();
        const u64 b = read_clock64();
        UNROLLED for (u32 i = 1; i < READS; i++) readings[i] = read_timer();
        const u64 c = read_clock64();
        // Readings that are stored go to ordinary registers. Uniform ones are slower to read into,
        // and copies to them would land in the gaps.
        UNROLLED for (u32 i = 0; i < READS; i++) {
            if (narrow)
                narrow_kept[i] = u32(readings[i]);
            else
                kept[i] = readings[i];
        }
        kept[READS] = a, kept[READS + 1] = b, kept[READS + 2] = c;
        record_sample(launch, step,
                      (s64(kept[READS + 2] - 2 * kept[READS + 1] + kept[READS]) + MORE / 2) / MORE);
    }
    stop_timer(launch, timer);
    CHECK(int((narrow ? narrow_kept[0] : kept[0]) - first) >= 0);
}
