// Whole wait loops on a phase that has already completed, so that none retries.
#include "waiting.h"

KERNEL {
    SHARED(BarrierStorage, storage, 1);
    const Address barrier = make_barrier(storage, block_threads());
    const u64 token = arrive_for_token(barrier);
    sync_block();

    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        if (PHASE == phase_token)
            wait_for_token(barrier, token);
        else
            wait_for_parity(barrier, 0);
    }
    stop_timer(launch, timer);
    CHECK(is_in_phase(barrier, 1));
}
