// The twin of kernels/ptx/warp.h.
#pragma once

#include <ptx/core.h>

DEVICE u32 model_lane() {
    return thread_index() % WARP;
}

// A source outside the warp gives the lane its own value.
DEVICE u32 model_shuffle(u32 value, u32 source) {
    const model::Lanes &lanes = model::warp_exchange("shfl.sync", ~0U, value);
    REQUIRE(source >= WARP || lanes.mask >> source & 1, "shfl.sync from a lane that has exited");
    return source < WARP ? u32(lanes.values[source]) : value;
}

// Folds `add(result, lane, its value)` over the lanes that take part.
template <typename Add> u32 model_fold(const char *instruction, u32 value, Add add) {
    const model::Lanes &lanes = model::warp_exchange(instruction, ~0U, value);
    u32 result = 0;
    for (u32 lane = 0; lane < WARP; lane++)
        if (lanes.mask >> lane & 1)
            result = add(result, lane, u32(lanes.values[lane]));
    return result;
}

DEVICE u32 model_lanes_holding(const char *instruction, u32 value, u32 wanted) {
    return model_fold(instruction, value, [=](u32 mask, u32 lane, u32 theirs) {
        return mask | u32(theirs == wanted) << lane;
    });
}

// clang-format off
DEVICE u32 shuffle_index(u32 value, u32 lane) { return model_shuffle(value, lane % WARP); }
DEVICE u32 shuffle_xor(u32 value, u32 bits) { return model_shuffle(value, model_lane() ^ bits); }
DEVICE u32 shuffle_up(u32 value, u32 lanes) { return model_shuffle(value, model_lane() - lanes); }
DEVICE u32 shuffle_down(u32 value, u32 lanes) { return model_shuffle(value, model_lane() + lanes); }

DEVICE u32 vote_ballot(bool vote) { return model_lanes_holding("vote.sync.ballot", vote, true); }
DEVICE bool vote_any(bool vote) { return model_lanes_holding("vote.sync.any", vote, true); }
DEVICE bool vote_all(bool vote) { return !model_lanes_holding("vote.sync.all", vote, false); }

DEVICE u32 match_any(u32 value) { return model_lanes_holding("match.any.sync", value, value); }
DEVICE u32 match_all(u32 value) { return model_lanes_holding("match.all.sync", value, value) == ~0U ? ~0U : 0; }

DEVICE u32 reduce_add(u32 value) { return model_fold("redux.sync.add", value, [](u32 a, u32, u32 b) { return a + b; }); }
DEVICE u32 reduce_max(u32 value) { return model_fold("redux.sync.max", value, [](u32 a, u32, u32 b) { return a > b ? a : b; }); }
DEVICE u32 reduce_or(u32 value) { return model_fold("redux.sync.or", value, [](u32 a, u32, u32 b) { return a | b; }); }
// clang-format on

// PTX does not say which lane wins. The last one here catches code that counts on lane 0.
DEVICE bool elect_one() {
    return model::warp_exchange("elect.sync", ~0U, 0).mask >> model_lane() == 1;
}
