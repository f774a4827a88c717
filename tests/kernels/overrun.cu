// With STALL_MS=3000 each launch outlasts `--timeout 1`, yet ends by itself, so that deadlines can
// be tried on a GPU that others share.
// gpubench: STALL_MS=0 threads=32
#include <timing.h>

KERNEL {
    const u64 until = read_globaltimer() + STALL_MS * 1000000ULL;
    POLL_WHILE (read_globaltimer() < until)
        sleep_ns(1000000);

    const Timer timer = start_timer();
    TIMED_LOOP (step)
        sync_block();
    stop_timer(launch, timer);
    CHECK(read_globaltimer() >= until);
}
