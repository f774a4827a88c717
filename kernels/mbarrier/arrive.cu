// Independent arrives.
#include "arrivals.h"

KERNEL {
    SHARED(BarrierStorage, storage, 1);
    const Address barrier = make_barrier(storage, arrivals_in_loop(launch) + 1);
    const u32 count = count_of_arrive(launch);

    u32 tokens = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        if (RESULT == result_token)
            tokens ^= high_half(arrive_with_token(barrier, count));
        else
            arrive_with_sink(barrier, count);
    }
    stop_timer(launch, timer, tokens);
    check_arrivals(launch, barrier);
}
