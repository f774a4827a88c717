// A step is a chain of dependent shared loads. With 103 links for 100, the same case is 3% slower:
//     sed 's/LINKS = 100/LINKS = 103/' tests/kernels/chain.cu > /tmp/chain.cu
// gpubench: threads=1 unroll=1
#include <ptx/memory.h>
#include <timing.h>

constexpr u32 LINKS = 100;

KERNEL {
    SHARED(u32, cell, 1);
    const u32 self = u32(shared_address(space_shared, cell));
    store_volatile(space_shared, self, self);
    sync_block();

    u32 address = self;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
#pragma unroll
        for (u32 link = 0; link < LINKS; link++)
            address = load_volatile(space_shared, address);
    }
    stop_timer(launch, timer, address);
    CHECK(address == self);
}
