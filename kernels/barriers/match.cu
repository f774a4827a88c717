// The lanes form GROUPS runs that each hold one value. A run's mask is again such a value.
#include <ptx/warp.h>

DEVICE u32 first(const Launch &launch, u32 lane) {
    return lane * GROUPS / WARP;
}

DEVICE u32 next(u32 value, u32 lane) {
    return OP == op_any ? match_any(value) : match_all(value) + (lane >> 5);
}

DEVICE u32 after(const Launch &launch, u32, u32 lane) {
    u32 mask = 0;
    for (u32 other = 0; other < WARP; other++)
        mask |= u32(first(launch, other) == first(launch, lane)) << other;
    return mask;
}

#include "chains.h"

KERNEL {
    run_chains(launch);
}
