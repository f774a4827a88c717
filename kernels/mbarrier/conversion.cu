// The pointer changes with every operation, so that its conversion cannot leave the loop.
#include "barrier.h"
#include <ptx/memory.h>

DEVICE Address as_operand(Address held) {
    if (ADDRESS == address_prepared)
        return held;
    return SPACE == space_shared ? generic_to_shared(held) : shared_to_generic(held);
}

KERNEL {
    SHARED(BarrierStorage, storage, 1);
    const Address barrier = make_barrier(storage, STEPS * block_threads() + 1);
    const u32 other_space = SPACE == space_shared ? space_generic : space_shared;
    sync_block();
    if (thread_index() == 0)
        storage->address =
            shared_address(ADDRESS == address_prepared ? SPACE : other_space, storage);
    sync_block();
    Address held = storage->address;

    u32 tokens = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        if (COST == cost_latency) {
            held = address_after(launch, held, high_half(arrive_for_token(as_operand(held))));
        } else {
            tokens ^= high_half(arrive_for_token(as_operand(held)));
            held = held >> 32 << 32 | u32(held) * launch.one;
        }
    }
    stop_timer(launch, timer, held + tokens);

    sync_block();
    if (thread_index() == 0)
        CHECK(completes_on_next_arrival(barrier, 0));
}
