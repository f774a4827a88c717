// One barrier for each step of a trip. Of a run of expect_tx or cp.async.mbarrier.arrive on a
// single barrier, ptxas keeps only the last.
#include "barrier.h"

struct RowStorage {
    u64 barriers[512];
    volatile Address address; // as in BarrierStorage
    volatile u32 one;
};

// The whole block calls this. Barrier i is at the result plus 8 * i.
DEVICE Address make_row(RowStorage *storage, u32 barriers, u32 count) {
    if (thread_index() == 0) {
        storage->address = shared_address(SPACE, storage->barriers);
        storage->one = 1;
        ROLLED for (u32 i = 0; i < barriers; i++)
            mbarrier_init(SPACE, storage->address + 8 * i, count);
    }
    sync_block();
    return storage->address;
}
