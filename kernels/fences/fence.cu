#include <ptx/fence.h>

DEVICE void the_fence() {
    fence(ORDER, SCOPE);
}

#include "stores.h"

KERNEL {
    time_fence(launch);
}
