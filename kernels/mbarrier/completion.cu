// One thread completes a phase by itself and waits until it sees that.
#include "waiting.h"
#include <ptx/async_copy.h>

KERNEL {
    SHARED(BarrierStorage, storage, 1);
    const Address barrier = make_barrier(storage, 1);

    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        if (OP == op_expect_tx_then_arrive)
            mbarrier_expect_tx(SPACE, barrier, launch.one);
        if (OP == op_cp_async_arrive)
            cp_async_mbarrier_arrive(SPACE, barrier);

        if (OP == op_arrive_expect_tx)
            mbarrier_arrive_expect_tx_sink(SPACE, barrier, launch.one);
        else if (OP == op_cp_async_arrive_noinc)
            cp_async_mbarrier_arrive_noinc(SPACE, barrier);
        else
            arrive(barrier);

        if (OP == op_arrive_expect_tx || OP == op_expect_tx_then_arrive)
            mbarrier_complete_tx(SPACE, barrier, launch.one);
        wait_for_parity(barrier, step);
    }
    stop_timer(launch, timer);
    CHECK(is_in_phase(barrier, STEPS));
}
