// Polls of a phase that has already completed.
#include "waiting.h"
#include <ptx/memory.h>

KERNEL {
    SHARED(BarrierStorage, storage, 1);
    const Address barrier = make_barrier(storage, block_threads());
    const u64 token = arrive_for_token(barrier);
    storage->scratch = u32(shared_address(space_shared, &storage->scratch));
    sync_block();
    const Address scratch = storage->scratch;

    bool completed = true;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const bool polled =
            PHASE == phase_token ? poll_token(barrier, token) : poll_parity(barrier, 0);
        if (COST == cost_issue)
            completed &= polled;
        else if (!polled)
            store_volatile(space_shared, scratch,
                           0); // never runs, but the next poll issues after it
    }
    stop_timer(launch, timer, completed);
    CHECK(completed && storage->scratch == scratch);
}
