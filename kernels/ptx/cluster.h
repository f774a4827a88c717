// Clusters, from sm_90. A peer's Address is in space_cluster, or generic where a space is given.
#pragma once

#include <ptx/core.h>

// Without its cluster size, a kernel tests at each barrier whether it is in a cluster at all.
#ifdef __clang__
// clang drops cluster_dims, so gpubench turns this variable into the directive in its PTX.
#define CLUSTER_SIZE_OF(symbol) CLUSTER_SIZE_OF_PASTED(symbol)
#define CLUSTER_SIZE_OF_PASTED(symbol) cluster_size_of_##symbol
#define CLUSTER_KERNEL(blocks)                       \
    extern "C" {                                     \
    __device__ u32 CLUSTER_SIZE_OF(SYMBOL) = blocks; \
    }                                                \
    KERNEL
#else
#define CLUSTER_KERNEL(blocks)                                                     \
    extern "C" __global__ __attribute__((cluster_dims(blocks, 1, 1))) void SYMBOL( \
        const Launch launch)
#endif

// clang-format off
DEVICE u32 cluster_rank() { return PTX_U32("mov.u32 %0, %%cluster_ctarank;"); }

// Where block `rank` has what this block has at `address`.
DEVICE Address map_to_rank(u32 space, Address address, u32 rank) {
    if (space == space_generic)
        return PTX_U64("mapa.u64 %0, %1, %2;", "l"(address), "r"(rank));
    return PTX_U64("mapa.shared::cluster.u64 %0, %1, %2;", "l"(address), "r"(rank));
}

// Whole warps call these. A block of one thread is a whole warp.
#define cluster_arrive(order) PTX_DO("barrier.cluster.arrive" PTX(order) ".aligned;")
DEVICE void cluster_wait() { PTX_DO("barrier.cluster.wait.aligned;"); }
DEVICE void sync_cluster() { cluster_arrive(order_release); cluster_wait(); }

#define mbarrier_arrive_remote(order, scope, barrier) \
    PTX_DO("mbarrier.arrive" PTX(order) PTX(scope) ".shared::cluster.b64 _, [%0];", "l"(barrier))
#define mbarrier_arrive_expect_tx_remote(order, scope, barrier, bytes) \
    PTX_DO("mbarrier.arrive.expect_tx" PTX(order) PTX(scope) ".shared::cluster.b64 _, [%0], %1;", "l"(barrier), "r"(u32(bytes)))
// On the block's own barrier, in space_shared.
#define mbarrier_try_parity_ordered(order, scope, barrier, parity) \
    PTX_BOOL("mbarrier.try_wait.parity" PTX(order) PTX(scope) ".shared.b64 p, [%1], %2;", "l"(barrier), "r"(u32(parity)))

// Each completes its bytes on `barrier`, which is in the same block as `address`.
#define st_async(address, value, barrier) \
    PTX_DO("st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], %1, [%2];", "l"(address), "r"(u32(value)), "l"(barrier))
#define st_async_16(address, value, barrier) \
    PTX_DO("st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.u32 [%0], {%1, %1, %1, %1}, [%2];", "l"(address), "r"(u32(value)), "l"(barrier))
#define red_async_add(address, value, barrier) \
    PTX_DO("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0], %1, [%2];", "l"(address), "r"(u32(value)), "l"(barrier))
#define cp_async_bulk_to_peer(address, source, bytes, barrier) \
    PTX_DO("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];", "l"(address), "l"(source), "r"(u32(bytes)), "l"(barrier))
// clang-format on
