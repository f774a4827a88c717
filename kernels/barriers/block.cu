// The block barrier back to back. A reduction's vote depends on the result before it.
#include <ptx/barrier.h>
#include <timing.h>

KERNEL {
    const u32 me = thread_index();
    u32 value = OP == op_popc ? 5 : 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        // Each reduction goes between two values.
        if (OP == op_sync)
            sync_block();
        else if (OP == op_popc)
            value = sync_block_count(me >= value);
        else if (OP == op_and)
            value = sync_block_and(!value | (me != 5));
        else
            value = sync_block_or(value < (me == 5));
    }
    stop_timer(launch, timer, value);
    CHECK(value == (OP == op_popc ? 5 : 0) && sync_block_count(true) == block_threads());
}
