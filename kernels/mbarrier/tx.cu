// Independent transaction-count operations of one byte each, each barrier inside one phase.
#include "row.h"

DEVICE void operate(Address barrier, u32 bytes) {
    if (OP == op_expect_tx || OP == op_expect_tx_then_arrive)
        mbarrier_expect_tx(SPACE, barrier, bytes);
    if (OP == op_expect_tx_then_arrive)
        arrive(barrier);
    if (OP == op_arrive_expect_tx)
        mbarrier_arrive_expect_tx_sink(SPACE, barrier, bytes);
    if (OP == op_complete_tx)
        mbarrier_complete_tx(SPACE, barrier, bytes);
}

DEVICE void operate_if(bool leader, bool also_leader, Address barrier, u32 bytes) {
    if (OP == op_expect_tx || OP == op_expect_tx_then_arrive)
        mbarrier_expect_tx_if(leader, SPACE, barrier, bytes);
    if (OP == op_expect_tx_then_arrive)
        mbarrier_arrive_if(also_leader, SPACE, barrier);
    if (OP == op_arrive_expect_tx)
        mbarrier_arrive_expect_tx_if(leader, SPACE, barrier, bytes);
    if (OP == op_complete_tx)
        mbarrier_complete_tx_if(leader, SPACE, barrier, bytes);
}

KERNEL {
    SHARED(RowStorage, storage, 1);
    const u32 total =
        launch.trips * (PREDICATED == predicated_yes ? block_warps() : block_threads());
    const bool arrives = OP == op_arrive_expect_tx || OP == op_expect_tx_then_arrive;
    const Address row = make_row(storage, UNROLL, (arrives ? total : 0) + 1);
    if (OP == op_complete_tx && thread_index() == 0)
        ROLLED for (u32 i = 0; i < UNROLL; i++) mbarrier_expect_tx(SPACE, row + 8 * i, total);
    sync_block();

    const u32 bytes = storage->one;
    // One predicate under two names, used in turn: ptxas branches round a run that shares one.
    const bool leaders[] = {lane_index() == launch.zero, lane_index() < launch.one};
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const u32 turn = OP == op_expect_tx_then_arrive ? 0 : step % 2;
        if (PREDICATED == predicated_yes)
            operate_if(leaders[turn], leaders[1], row + 8 * timed_copy, bytes);
        else
            operate(row + 8 * timed_copy, bytes);
    }
    stop_timer(launch, timer);

    sync_block();
    ROLLED for (u32 i = 0; i < UNROLL && thread_index() == 0; i++) {
        if (OP != op_complete_tx)
            mbarrier_complete_tx(SPACE, row + 8 * i, total);
        CHECK(completes_on_next_arrival(row + 8 * i, 0));
    }
}
