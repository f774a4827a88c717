// Setting up and checking a barrier in SPACE.
#include <ptx/builtin_mbarrier.h>
#include <timing.h>

#ifndef VIA
#define VIA via_ptx
#endif

// A barrier, and room to pass its address through memory. An address that ptxas has loaded stays
// in one register: it is not worked out again inside the loop, nor is a generic one made shared.
struct BarrierStorage {
    u64 barrier;
    volatile Address address;
    volatile u32 scratch;
};

// The whole block calls this.
DEVICE Address make_barrier(BarrierStorage *storage, u32 count) {
    if (thread_index() == 0) {
        storage->address = shared_address(SPACE, &storage->barrier);
        mbarrier_init(SPACE, storage->address, count);
    }
    sync_block();
    return storage->address;
}

DEVICE void arrive(Address barrier) {
    if (VIA == via_builtin)
        builtin_arrive(arrival_arrive, order_release, SPACE, barrier);
    else
        mbarrier_arrive_sink(arrival_arrive, order_release, SPACE, barrier);
}

DEVICE u64 arrive_for_token(Address barrier) {
    if (VIA == via_builtin)
        return builtin_arrive(arrival_arrive, order_release, SPACE, barrier);
    return mbarrier_arrive(arrival_arrive, order_release, SPACE, barrier);
}

// `phase` is the current one or the one before.
DEVICE bool has_completed(Address barrier, u32 phase) {
    return mbarrier_poll_parity(wait_test_wait, SPACE, barrier, phase % 2);
}

DEVICE bool is_in_phase(Address barrier, u32 phase) {
    return !has_completed(barrier, phase) && has_completed(barrier, phase + 1);
}

// True when the phase lacked exactly one arrival, which this supplies.
DEVICE bool completes_on_next_arrival(Address barrier, u32 phase) {
    const bool was_open = !has_completed(barrier, phase);
    arrive(barrier);
    return was_open && has_completed(barrier, phase);
}
