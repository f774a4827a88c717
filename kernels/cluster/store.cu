// Independent writes into the peer's shared memory. Plain stores go to rows of their own, or ptxas
// would merge them. The asynchronous forms all complete in one phase.
#include "peers.h"
#include <ptx/atomic.h>

CLUSTER_KERNEL(2) {
    SHARED(u64, storage, 1);
    DYNAMIC_SHARED(rows);
    const u32 bytes = OP == op_st_async_16 ? 16 : 4, row_bytes = 128 * 16;
    const u32 row_count = OP == op_store ? 16 : 1;
    const bool is_async = OP != op_store && OP != op_red, adds = OP == op_red || OP == op_red_async;
    unsigned char *const slot = rows + thread_index() * bytes;
    for (u32 row = 0; row < row_count; row++)
        *(u32 *)(slot + row * row_bytes) = 0;
    const Address mine = make_barrier(storage, block_threads());
    mbarrier_arrive_expect_tx_sink(space_shared, mine, is_async ? STEPS * bytes : 0);
    sync_cluster();

    const Address first = in_peer(slot), theirs = in_peer(storage);
    const u32 value = thread_index() + launch.one;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const Address address = first + timed_copy % row_count * row_bytes;
        if (OP == op_store)
            atomic_store(order_relaxed, scope_cluster, space_cluster, address, value);
        else if (OP == op_red)
            atomic_reduce(op_add, order_relaxed, scope_cluster, space_cluster, address, value);
        else if (OP == op_st_async)
            st_async(address, value, theirs);
        else if (OP == op_st_async_16)
            st_async_16(address, value, theirs);
        else
            red_async_add(address, value, theirs);
    }
    stop_timer(launch, timer);

    wait_for_peer(mine, 0);
    sync_cluster();
    for (u32 row = 0; row < row_count; row++)
        CHECK(*(u32 *)(slot + row * row_bytes) == value * (adds ? STEPS : 1));
}
