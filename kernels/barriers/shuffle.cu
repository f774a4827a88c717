// Each lane's value moves on by one lane a step.
#include <ptx/warp.h>

DEVICE u32 first(const Launch &, u32 lane) {
    return lane;
}

DEVICE u32 next(u32 value, u32 lane) {
    if (OP == op_idx)
        return shuffle_index(value, lane + 1);
    if (OP == op_bfly)
        return shuffle_xor(value, 1);
    return OP == op_up ? shuffle_up(value, 1) : shuffle_down(value, 1);
}

DEVICE u32 after(const Launch &, u32 steps, u32 lane) {
    if (OP == op_idx)
        return (lane + steps) % WARP;
    if (OP == op_bfly)
        return lane ^ steps % 2;
    if (OP == op_up)
        return lane > steps ? lane - steps : 0;
    return lane + steps < WARP ? lane + steps : WARP - 1;
}

#include "chains.h"

KERNEL {
    run_chains(launch);
}
