// The wait loop with a nanosleep of SLEEP_NS after each poll that fails.
#include "waiting.h"

DEVICE void wait_backing_off(Address barrier, u32 phase) {
    if (SLEEP_NS == sleep_ns_none)
        wait_for_parity(barrier, phase);
    else
        POLL_WHILE (!poll_parity(barrier, phase))
            sleep_ns(SLEEP_NS);
}
