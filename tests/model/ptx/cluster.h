// The twin of kernels/ptx/cluster.h.
#pragma once

#include <ptx/core.h>

DEVICE u32 cluster_rank() {
    return model::position->cluster_rank;
}

DEVICE void sync_cluster() {
    model::cluster_arrive();
    model::cluster_wait();
}

DEVICE Address map_to_rank(u32 space, Address address, u32 rank) {
    return model::map_to_rank(space, address, rank);
}
