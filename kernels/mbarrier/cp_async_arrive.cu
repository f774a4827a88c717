// With no copy outstanding, so that the cost is the instruction's own.
#include "row.h"
#include <ptx/async_copy.h>

KERNEL {
    SHARED(RowStorage, storage, 1);
    const u32 barriers = NOINC == noinc_yes ? 1 : UNROLL;
    const u32 arrivals = NOINC == noinc_yes ? STEPS * block_threads() : 0;
    const Address row = make_row(storage, barriers, arrivals + 1);

    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        if (NOINC == noinc_yes)
            cp_async_mbarrier_arrive_noinc(SPACE, row);
        else
            cp_async_mbarrier_arrive(SPACE, row + 8 * timed_copy);
    }
    stop_timer(launch, timer);

    cp_async_wait_all();
    sync_block();
    ROLLED for (u32 i = 0; i < barriers && thread_index() == 0; i++) {
        CHECK(!has_completed(row + 8 * i, 0));
        arrive(row + 8 * i);
        // These arrivals are asynchronous, so the last of them may still be on its way.
        POLL_WHILE (!has_completed(row + 8 * i, 0)) {
        }
    }
}
