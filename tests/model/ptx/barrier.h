// The twin of kernels/ptx/barrier.h.
#pragma once

#include <ptx/core.h>

// clang-format off
DEVICE void barrier_sync(u32 id, u32 threads) { model::barrier_sync(id, threads); }
DEVICE void barrier_arrive(u32 id, u32 threads) { model::barrier_arrive(id, threads); }

DEVICE u32 sync_block_count(bool vote) { return model::barrier_sync(0, 0, vote).votes; }
DEVICE bool sync_block_and(bool vote) { return !sync_block_count(!vote); }
DEVICE bool sync_block_or(bool vote) { return sync_block_count(vote); }
// clang-format on
