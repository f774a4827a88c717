// One thread on each SM times a short chain of atomics at each address, the SMs starting at
// different ones. A warp issues in order, so a clock read that follows a link of the chain comes
// after the result of the link before. The first link brings the word into L2.
#include <sm_rows.h>

constexpr u32 TIMED_LINKS = 4;

DEVICE u32 raise_to(Address word, u32 value) {
    return atomic_update(op_max, order_relaxed, scope_gpu, space_global, word, value);
}

KERNEL {
    const u32 columns = STEPS, row = find_row(launch, launch.data + launch.extra[0]);
    const Address first = launch.data + thread_index() * launch.zero;
    u32 lowest = ~0U;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const u32 column = (step + row) % columns;
        const Address word = first + u64(column) * STRIDE;
        u32 value = raise_to(word, raise_to(word, launch.one));
        const u64 start = read_clock64();
        UNROLLED for (u32 link = 0; link < TIMED_LINKS; link++) value = raise_to(word, value);
        const u64 cycles = read_clock64() - start;
        record_sample(launch, row * columns + column, (cycles + TIMED_LINKS / 2) / TIMED_LINKS);
        lowest = value < lowest ? value : lowest;
    }
    stop_timer(launch, timer, lowest);
    CHECK(lowest == 1);
}
