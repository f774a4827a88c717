// Independent arrives, all inside one phase. The last one completes it, which checks the count.
#include <ptx/mbarrier.h>
#include <timing.h>

KERNEL {
    SHARED(u64, storage, 1);
    const Address barrier = shared_address(SPACE, storage) + launch.zero;
    if (thread_index() == 0)
        mbarrier_init(SPACE, barrier, STEPS * block_threads() + 1);
    sync_block();

    u64 tokens = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        if (RESULT == result_token)
            tokens ^= mbarrier_arrive(arrival_arrive, order_release, SPACE, barrier);
        else
            mbarrier_arrive_sink(arrival_arrive, order_release, SPACE, barrier);
    }
    stop_timer(launch, timer, tokens);

    sync_block();
    if (thread_index() == 0) {
        CHECK(!mbarrier_poll_parity(wait_test_wait, SPACE, barrier, 0));
        mbarrier_arrive_sink(arrival_arrive, order_release, SPACE, barrier);
        CHECK(mbarrier_poll_parity(wait_test_wait, SPACE, barrier, 0));
    }
}
