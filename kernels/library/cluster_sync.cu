#include <cooperative_groups.h>
#include <ptx/cluster.h>
#include <timing.h>

DEVICE void sync_group(const Launch &, u32) {
    VIA == via_library ? cooperative_groups::this_cluster().sync() : sync_cluster();
}

#include "group_sync.h"

CLUSTER_KERNEL(CLUSTER_BLOCKS) {
    time_group_sync(launch, (block_index() + 1) % CLUSTER_BLOCKS);
}
