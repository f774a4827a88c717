// Each block's peer is the next one in its cluster.
#include <ptx/cluster.h>
#include <ptx/mbarrier.h>
#include <ptx/memory.h>
#include <timing.h>

DEVICE Address in_peer(const volatile void *variable, u32 cluster_blocks = 2) {
    return map_to_rank(space_cluster, shared_address(space_shared, variable),
                       (cluster_rank() + 1) % cluster_blocks);
}

// The whole cluster calls this, and may then reach every block's shared memory.
DEVICE Address make_barrier(u64 *storage, u32 count) {
    const Address barrier = shared_address(space_shared, storage);
    if (thread_index() == 0)
        mbarrier_init(space_shared, barrier, count);
    sync_cluster();
    return barrier;
}

DEVICE void wait_for_peer(Address barrier, u32 phase) {
    POLL_WHILE (!mbarrier_try_parity_ordered(order_acquire, scope_cluster, barrier, phase % 2)) {
    }
}

// Whether the first phase is still open, and then complete after one more arrival. For one thread.
DEVICE bool lacks_one_arrival(Address barrier) {
    const bool was_open = !mbarrier_poll_parity(wait_test_wait, space_shared, barrier, 0);
    mbarrier_arrive_sink(arrival_arrive, order_release, space_shared, barrier);
    wait_for_peer(barrier, 0);
    return was_open;
}
