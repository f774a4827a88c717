// Half of the block fills one buffer and the other half reads it, with a full and an empty signal.
#include "primitives.h"

enum { FULL = 1, EMPTY = 2 };

struct Signal {
    u32 id, threads;
    Address barrier;
};

DEVICE void give(Signal signal) {
    if (PRIMITIVE == primitive_named)
        barrier_arrive(signal.id, signal.threads);
    else
        arrive(signal.barrier);
}

DEVICE void take(Signal signal, u32 phase) {
    if (PRIMITIVE == primitive_named)
        barrier_sync(signal.id, signal.threads);
    else
        wait_for(signal.barrier, phase);
}

// The whole block must run the same __syncthreads, so here the two sides share a loop.
DEVICE void run_in_step(const Launch &launch, volatile u32 *word, bool produces) {
    u32 sum = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        if (produces)
            *word = step;
        sync_block();
        if (!produces)
            sum += *word;
        sync_block();
    }
    stop_timer(launch, timer, sum);
    CHECK(produces || sum == STEPS / 2 * (STEPS - 1));
}

KERNEL {
    SHARED(BarrierStorage, storage, 2);
    SHARED(u32, words, 512);
    const u32 threads = THREADS, half = threads / 2;
    const Signal full = {FULL, threads, make_barrier(storage, half)};
    const Signal empty = {EMPTY, threads, make_barrier(storage + 1, half)};
    volatile u32 *word = words + thread_index() % half;

    const bool produces = warp_uniform(thread_index()) < half;
    if (PRIMITIVE == primitive_syncthreads) {
        run_in_step(launch, word, produces);
    } else if (produces) {
        const Timer timer = start_timer();
        TIMED_LOOP (step) {
            *word = step;
            give(full);
            take(empty, timed_copy);
        }
        stop_timer(launch, timer);
        give(full);
    } else {
        // ptxas for sm_80 unrolls a loop that starts with a barrier, whatever the pragma says.
        take(full, 0);
        u32 sum = 0;
        const Timer timer = start_timer();
        TIMED_LOOP (step) {
            sum += *word;
            give(empty);
            take(full, timed_copy + 1);
        }
        stop_timer(launch, timer, sum);
        CHECK(sum == STEPS / 2 * (STEPS - 1));
    }
}
