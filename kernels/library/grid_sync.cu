// The PTX form is grid/barrier's with one level. The driver places the library's counter, so only
// ours moves from line to line between placements.
#include <cooperative_groups.h>
#include <ptx/atomic.h>
#include <timing.h>

DEVICE void sync_group(const Launch &launch, u32 step) {
    if (VIA == via_library)
        return cooperative_groups::this_grid().sync();
    const Address counter = launch.data + launch.placement * launch.extra[1];
    sync_block();
    if (thread_index() == 0) {
        atomic_reduce(op_add, order_release, scope_gpu, space_global, counter, launch.one);
        POLL_WHILE (atomic_load(order_acquire, scope_gpu, space_global, counter) <
                    (step + 1) * grid_blocks()) {
        }
    }
    sync_block();
}

#include "group_sync.h"

KERNEL {
    time_group_sync(launch, (block_index() + 1) % grid_blocks());
}
