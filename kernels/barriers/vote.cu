// Each lane's vote comes from the last result and its own number, so it is never known uniform.
#include <ptx/warp.h>

DEVICE u32 first(const Launch &, u32) {
    return OP == op_ballot ? 0x12345678 : 0;
}

// Every form inverts its value each step.
DEVICE u32 next(u32 value, u32 lane) {
    if (OP == op_ballot)
        return vote_ballot((value & 1U << lane) == 0);
    if (OP == op_any)
        return vote_any(value < (lane == 5));
    return vote_all(!value | (lane != 5));
}

DEVICE u32 after(const Launch &launch, u32 steps, u32 lane) {
    if (steps % 2 == 0)
        return first(launch, lane);
    return OP == op_ballot ? ~first(launch, lane) : 1;
}

#include "chains.h"

KERNEL {
    run_chains(launch);
}
