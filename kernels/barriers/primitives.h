// An mbarrier as a kernel author would use it in place of a block barrier.
#include <ptx/barrier.h>

#define SPACE space_shared
#include "mbarrier/barrier.h"

DEVICE void wait_for(Address barrier, u32 phase) {
    POLL_WHILE (!(PRIMITIVE == primitive_mbarrier_try_wait
                      ? mbarrier_poll_parity(wait_try_wait, SPACE, barrier, phase % 2)
                      : has_completed(barrier, phase))) {
    }
}
