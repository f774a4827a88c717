// Each thread publishes a word and reads one from another warp. Where one thread arrives or waits
// for others, a warp or block barrier joins it to them, so that every form gives that guarantee.
#include "waiting.h"

KERNEL {
    SHARED(BarrierStorage, storage, 1);
    SHARED(u32, words, 2 * 1024);
    const u32 me = thread_index(), threads = block_threads();
    const u32 arrivers = ARRIVES == arrives_thread ? threads
                         : ARRIVES == arrives_warp ? block_warps()
                                                   : 1;
    const Address barrier = make_barrier(storage, arrivers);
    const bool arriver =
        ARRIVES == arrives_thread || (ARRIVES == arrives_warp ? lane_index() : me) == 0;
    const bool waiter = WAITS == waits_thread || (WAITS == waits_warp ? lane_index() : me) == 0;
    const u32 partner = (me + WARP + 1) % threads;

    u32 sum = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        // Two buffers, since a fast thread writes the next step's word while a slow one reads.
        volatile u32 *buffer = words + step % 2 * 1024;
        buffer[me] = step;
        if (ARRIVES == arrives_warp)
            sync_warp();
        if (ARRIVES == arrives_block)
            sync_block();
        if (arriver)
            arrive(barrier);
        if (waiter)
            wait_for_parity(barrier, step);
        if (WAITS == waits_warp)
            sync_warp();
        if (WAITS == waits_block)
            sync_block();
        sum += buffer[partner];
    }
    stop_timer(launch, timer, sum);
    CHECK(sum == STEPS / 2 * (STEPS - 1));
}
