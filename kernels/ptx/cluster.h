// Thread block clusters, from sm_90 on.
#pragma once

#include <ptx/core.h>

// clang-format off
#define cluster_rank() PTX_U32("mov.u32 %0, %%cluster_ctarank;")
#define sync_cluster() PTX_DO("barrier.cluster.arrive; barrier.cluster.wait;")

// The same place in another block's shared memory. `space` is space_cluster or space_generic.
#define map_to_rank(space, address, rank) \
    PTX_U64("mapa" PTX(space) ".u64 %0, %1, %2;", "l"(Address(address)), "r"(u32(rank)))
// clang-format on
