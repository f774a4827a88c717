// With FAULT=1 it stores to an illegal address, which ends its process's use of the GPU.
// gpubench: FAULT=0 threads=32
#include <ptx/memory.h>
#include <timing.h>

KERNEL {
    const Address address = FAULT == 1 ? 16 + launch.zero : launch.data;
    store_volatile(space_global, address, launch.one);

    const Timer timer = start_timer();
    TIMED_LOOP (step)
        sync_block();
    stop_timer(launch, timer);
    CHECK(load_volatile(space_global, address) == 1);
}
