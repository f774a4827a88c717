// Arrives in a chain: each issues behind a store of the token before it. A dependent address
// would do too, but a generic one would then be cut to 32 bits inside the loop.
#include "arrivals.h"

KERNEL {
    SHARED(BarrierStorage, storage, 1);
    const Address barrier = make_barrier(storage, arrivals_in_loop(launch) + 1);
    const u32 count = count_of_arrive(launch);

    const Timer timer = start_timer();
    TIMED_LOOP (step)
        storage->scratch = high_half(arrive_with_token(barrier, count));
    stop_timer(launch, timer);
    check_arrivals(launch, barrier);
}
