// One try_wait at a time on a phase that nobody completes.
#include "barrier.h"

KERNEL {
    SHARED(BarrierStorage, storage, 1);
    const Address barrier = make_barrier(storage, 1);

    u32 completions = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const u64 start = read_clock64();
        const bool completed = SUSPEND_NS == suspend_ns_none
                                   ? mbarrier_poll_parity(wait_try_wait, SPACE, barrier, 0)
                                   : mbarrier_try_parity_for(SPACE, barrier, 0, SUSPEND_NS);
        // The branch makes the clock read wait for the result.
        if (completed)
            completions++;
        else
            record_sample(launch, step, s64(read_clock64() - start));
    }
    stop_timer(launch, timer, completions);
    CHECK(completions == 0);
}
