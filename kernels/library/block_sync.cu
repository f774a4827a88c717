#include <cooperative_groups.h>
#include <timing.h>

DEVICE void sync_group(const Launch &, u32) {
    VIA == via_library ? cooperative_groups::this_thread_block().sync() : sync_block();
}

#include "group_sync.h"

KERNEL {
    time_group_sync(launch, block_index());
}
