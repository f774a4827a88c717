// Independent arrives on the peer's barrier, all inside one phase.
#include "arrivals.h"

CLUSTER_KERNEL(2) {
    SHARED(u64, storage, 1);
    const Address mine = make_barrier(storage, STEPS * block_threads() + 1);
    const Address theirs = in_peer(storage);

    const Timer timer = start_timer();
    TIMED_LOOP (step)
        arrive_at(launch, theirs);
    stop_timer(launch, timer);

    sync_cluster();
    if (thread_index() == 0)
        CHECK(lacks_one_arrival(mine));
    sync_cluster();
}
