// pending_count only takes a token apart, so each use gets a token that the last result has
// touched.
#include <ptx/mbarrier.h>
#include <timing.h>

KERNEL {
    constexpr u32 EXPECTED = 1000, MOST_CHAINS = 8;
    const u32 chains = COST == cost_latency ? 1 : MOST_CHAINS;
    SHARED(u64, storage, 1);
    const Address barrier = shared_address(space_shared, storage);
    mbarrier_init(space_shared, barrier, EXPECTED);
    u64 tokens[MOST_CHAINS];
    u32 pending[MOST_CHAINS] = {};
    UNROLLED for (u32 i = 0; i < chains; i++) tokens[i] =
        mbarrier_arrive_no_complete(arrival_arrive, space_shared, barrier, 1);

    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const u32 i = timed_copy % chains;
        pending[i] = mbarrier_pending_count(tokens[i] | u64(pending[i] & launch.zero) << 32);
    }
    u32 wrong = 0;
    UNROLLED for (u32 i = 0; i < chains; i++) wrong |= pending[i] ^ (EXPECTED - i);
    stop_timer(launch, timer, wrong);
    CHECK(!wrong);
}
