// Collectives of a whole warp.
#pragma once

#include <ptx/core.h>

// clang-format off
DEVICE u32 shuffle_index(u32 value, u32 lane) { return PTX_U32("shfl.sync.idx.b32 %0, %1, %2, 31, -1;", "r"(value), "r"(lane)); }
DEVICE u32 shuffle_xor(u32 value, u32 bits) { return PTX_U32("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;", "r"(value), "r"(bits)); }
DEVICE u32 shuffle_up(u32 value, u32 lanes) { return PTX_U32("shfl.sync.up.b32 %0, %1, %2, 0, -1;", "r"(value), "r"(lanes)); }
DEVICE u32 shuffle_down(u32 value, u32 lanes) { return PTX_U32("shfl.sync.down.b32 %0, %1, %2, 31, -1;", "r"(value), "r"(lanes)); }

DEVICE u32 vote_ballot(bool vote) { return PTX_U32("{.reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1;}", "r"(u32(vote))); }
DEVICE bool vote_any(bool vote) { return PTX_BOOL("setp.ne.u32 p, %1, 0; vote.sync.any.pred p, p, -1;", "r"(u32(vote))); }
DEVICE bool vote_all(bool vote) { return PTX_BOOL("setp.ne.u32 p, %1, 0; vote.sync.all.pred p, p, -1;", "r"(u32(vote))); }

// The lanes that hold the same value; and all lanes if they agree, else none.
DEVICE u32 match_any(u32 value) { return PTX_U32("match.any.sync.b32 %0, %1, -1;", "r"(value)); }
DEVICE u32 match_all(u32 value) { return PTX_U32("match.all.sync.b32 %0, %1, -1;", "r"(value)); }

DEVICE u32 reduce_add(u32 value) { return PTX_U32("redux.sync.add.u32 %0, %1, -1;", "r"(value)); }
DEVICE u32 reduce_max(u32 value) { return PTX_U32("redux.sync.max.u32 %0, %1, -1;", "r"(value)); }
DEVICE u32 reduce_or(u32 value) { return PTX_U32("redux.sync.or.b32 %0, %1, -1;", "r"(value)); }

// True in one lane, the same one each time. From sm_90.
DEVICE bool elect_one() { return PTX_BOOL("elect.sync _|p, -1;"); }
// clang-format on
