// Reads globaltimer until it changes.
#include <timing.h>

KERNEL {
    bool advanced = true;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const u64 before = read_globaltimer();
        u64 after;
        ROLLED do after = read_globaltimer();
        while (after == before)
            ;
        record_sample(launch, step, s64(after - before));
        advanced &= after > before;
    }
    stop_timer(launch, timer);
    CHECK(advanced);
}
