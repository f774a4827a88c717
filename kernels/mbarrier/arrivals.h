// One arrive in the form that OP, COUNT and ORDER name. A timed loop of them stays in one phase.
#include "barrier.h"

DEVICE bool drops() {
    return OP == op_arrive_drop || OP == op_arrive_drop_noComplete;
}

DEVICE bool never_completes() {
    return OP == op_arrive_noComplete || OP == op_arrive_drop_noComplete;
}

DEVICE u32 count_of_arrive(const Launch &launch) {
    return COUNT == count_none ? launch.one : COUNT * launch.one;
}

#define ARRIVE_AS(arrival, suffix)                                                               \
    (never_completes()     ? mbarrier_arrive_no_complete##suffix(arrival, SPACE, barrier, count) \
     : COUNT == count_none ? mbarrier_arrive##suffix(arrival, ORDER, SPACE, barrier)             \
                           : mbarrier_arrive_count##suffix(arrival, ORDER, SPACE, barrier, count))

DEVICE u64 arrive_by_builtin(Address barrier, u32 count) {
    const u32 arrival = drops() ? arrival_arrive_drop : arrival_arrive;
    if (OP == op_arrive_expect_tx)
        return builtin_arrive_expect_tx(SPACE, barrier, count);
    if (never_completes())
        return builtin_arrive_no_complete(arrival, SPACE, barrier, count);
    return COUNT == count_none ? builtin_arrive(arrival, ORDER, SPACE, barrier)
                               : builtin_arrive_count(arrival, ORDER, SPACE, barrier, count);
}

DEVICE u64 arrive_with_token(Address barrier, u32 count) {
    if (VIA == via_builtin)
        return arrive_by_builtin(barrier, count);
    if (OP == op_arrive_expect_tx)
        return mbarrier_arrive_expect_tx(SPACE, barrier, count);
    return drops() ? ARRIVE_AS(arrival_arrive_drop, ) : ARRIVE_AS(arrival_arrive, );
}

DEVICE void arrive_with_sink(Address barrier, u32 count) {
    if (VIA == via_builtin) // an intrinsic has no sink, only a token that goes unused
        arrive_by_builtin(barrier, count);
    else if (OP == op_arrive_expect_tx)
        mbarrier_arrive_expect_tx_sink(SPACE, barrier, count);
    else if (drops())
        ARRIVE_AS(arrival_arrive_drop, _sink);
    else
        ARRIVE_AS(arrival_arrive, _sink);
}

#undef ARRIVE_AS

DEVICE u32 arrivals_in_loop(const Launch &launch) {
    return STEPS * block_threads() * count_of_arrive(launch);
}

DEVICE void check_arrivals(const Launch &launch, Address barrier) {
    sync_block();
    if (thread_index() != 0)
        return;
    if (OP == op_arrive_expect_tx)
        mbarrier_complete_tx(SPACE, barrier, arrivals_in_loop(launch));
    CHECK(completes_on_next_arrival(barrier, 0));
    // Drops leave an expected count of one.
    CHECK(completes_on_next_arrival(barrier, 1) == drops());
}
