#include <ptx/fence.h>

DEVICE void the_fence() {
    proxy_fence(PROXY);
}

#include "stores.h"

KERNEL {
    time_fence(launch);
}
