// A chain through two words of this block's shared memory or of its peer's, each holding the
// other's address.
#include "peers.h"
#include <ptx/atomic.h>

CLUSTER_KERNEL(CLUSTER_BLOCKS) {
    SHARED(u32, words, 2);
    const u32 rank = (cluster_rank() + (MEMORY == memory_remote)) % CLUSTER_BLOCKS;
    const Address local = shared_address(space_shared, words);
    const u32 own = u32(map_to_rank(space_cluster, local, cluster_rank()));
    words[0] = own + 4;
    words[1] = own;
    sync_cluster();

    const u32 first = u32(map_to_rank(space_cluster, local, rank + launch.zero));
    u32 address = first;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        if (OP == op_load)
            address = load_weak(space_cluster, address);
        else if (OP == op_load_acquire)
            address = atomic_load(order_acquire, scope_cluster, space_cluster, address);
        else
            address = atomic_update(op_add, order_relaxed, scope_cluster, space_cluster, address,
                                    launch.zero);
    }
    stop_timer(launch, timer, address);
    CHECK(address == first && load_weak(space_cluster, address) == first + 4);
    sync_cluster();
}
