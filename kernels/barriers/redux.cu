// The result is uniform, so each step adds the lane's number to make its input differ again.
#include <ptx/warp.h>

DEVICE u32 first(const Launch &, u32) {
    return 0;
}

DEVICE u32 next(u32 value, u32 lane) {
    if (OP == op_add)
        return reduce_add(value + lane);
    return OP == op_max ? reduce_max(value + lane) : reduce_or(value ^ lane);
}

DEVICE u32 after(const Launch &, u32 steps, u32) {
    if (OP != op_add)
        return (WARP - 1) * (OP == op_max ? steps : 1);
    // Each step shifts the old sum up by five bits, so only the last seven count.
    u32 sum = 0;
    for (u32 step = 0; step < steps && step < 7; step++)
        sum = sum * WARP + WARP * (WARP - 1) / 2;
    return sum;
}

#include "chains.h"

KERNEL {
    run_chains(launch);
}
