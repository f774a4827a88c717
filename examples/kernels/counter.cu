// What does an atomic add on a shared counter cost, by memory order? Each add waits for the last.
// gpubench: order=relaxed,acq_rel threads=1,32
#include <ptx/atomic.h>
#include <timing.h>

KERNEL {
    SHARED(u32, counter, 1);
    if (thread_index() == 0)
        counter[0] = 0;
    sync_block();

    // ptxas must not see that the lanes share an address, or it merges their adds into one.
    Address address = shared_address(space_shared, counter) + thread_index() * launch.zero;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const u32 old = atomic_update(op_add, ORDER, scope_cta, space_shared, address, launch.one);
        address = address_after(launch, address, old);
    }
    stop_timer(launch, timer, address);

    sync_block();
    CHECK(counter[0] == STEPS * block_threads());
}
