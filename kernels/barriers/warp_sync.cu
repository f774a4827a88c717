// bar.warp.sync alone, or between a store and another lane's load. In the divergent form each half
// of the warp has a loop of its own, so the halves really take turns.
#include <timing.h>

DEVICE void run_lanes(const Launch &launch, volatile u32 *words, u32 increment) {
    const u32 me = lane_index(), partner = me ^ WARP / 2;
    u32 value = me, kept = me;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        // Two buffers, since a lane may write the next word while its partner still reads.
        volatile u32 *buffer = words + timed_copy % 2 * WARP;
        if (PAYLOAD == payload_word)
            buffer[me] = value + increment;
        sync_warp();
        if (PAYLOAD == payload_word)
            value = buffer[partner];
        else if (timed_copy == 0)
            kept = kept * kept + increment;
    }
    stop_timer(launch, timer, value + kept);

    if (PAYLOAD == payload_none) {
        words[me] = me;
        sync_warp();
        CHECK(words[partner] == partner);
    } else {
        // The value has crossed an even number of times.
        CHECK(value == me + (PATH == path_divergent ? STEPS / 2 * 3 : STEPS));
    }
}

KERNEL {
    SHARED(u32, words, 2 * WARP);
    if (PATH == path_divergent && lane_index() >= WARP / 2)
        run_lanes(launch, words, 2);
    else
        run_lanes(launch, words, 1);
}
