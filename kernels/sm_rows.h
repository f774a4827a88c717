// For maps with a row for each SM: a cooperative launch of one thread on every SM.
#pragma once

#include <ptx/atomic.h>
#include <timing.h>

// A barrier for the grid, on a counter that only grows. `meetings` counts this one too.
DEVICE void meet(const Launch &launch, Address counter, u32 meetings) {
    atomic_reduce(op_add, order_release, scope_gpu, space_global, counter, launch.one);
    POLL_WHILE (atomic_load(order_acquire, scope_gpu, space_global, counter) <
                meetings * grid_blocks()) {
    }
}

// SM ids may have gaps, so an SM's row is the number of SMs with a lower id. Two blocks on one SM
// fail the check. `scratch` is zeroed, with a word for each block and one more.
DEVICE u32 find_row(const Launch &launch, Address scratch) {
    const u32 sm = sm_index();
    const Address ids = scratch + sizeof(u32);
    atomic_store(order_relaxed, scope_gpu, space_global, ids + block_index() * sizeof(u32), sm);
    meet(launch, scratch, 1);
    u32 lower = 0, equal = 0;
    ROLLED for (u32 block = 0; block < grid_blocks(); block++) {
        const u32 other =
            atomic_load(order_relaxed, scope_gpu, space_global, ids + block * sizeof(u32));
        lower += other < sm;
        equal += other == sm;
    }
    CHECK(equal == 1);
    return equal == 1 ? lower : block_index();
}
