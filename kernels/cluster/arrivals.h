#include "peers.h"

// No copy follows, so the bytes expected are a zero that the compiler cannot see.
DEVICE void arrive_at(const Launch &launch, Address barrier) {
    if (OP == op_arrive)
        mbarrier_arrive_remote(ORDER, SCOPE, barrier);
    else
        mbarrier_arrive_expect_tx_remote(ORDER, SCOPE, barrier, launch.zero);
}
