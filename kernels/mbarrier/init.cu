// A live barrier may not be initialized again, so init and inval alone walk along an array.
#include "barrier.h"

KERNEL {
    DYNAMIC_SHARED(storage);
    const Address first = shared_address(SPACE, storage) + launch.zero;
    const bool walks = OP == op_init || OP == op_inval;
    if (OP != op_init)
        ROLLED for (u32 i = 0; i < (walks ? STEPS : 1); i++) mbarrier_init(SPACE, first + 8 * i, 2);

    u32 kept = 0;
    Address row = first;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const Address barrier = walks ? row + 8 * timed_copy : first;
        if (timed_copy == UNROLL - 1)
            row += 8 * UNROLL;
        if (OP != op_init)
            mbarrier_inval(SPACE, barrier);
        if (OP != op_inval)
            mbarrier_init(SPACE, barrier, 1);
        if (OP == op_inval)
            KEEP_LOOP(kept);
        if (OP == op_reinit_and_wait)
            POLL_WHILE (!has_completed(barrier, 1)) {
            }
    }
    stop_timer(launch, timer, kept);

    const Address last = walks ? first + 8 * (STEPS - 1) : first;
    if (OP == op_inval)
        mbarrier_init(SPACE, last, 1);
    CHECK(completes_on_next_arrival(last, 0));
}
