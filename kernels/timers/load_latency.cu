// Each SM chases pointers round a ring of its own lines, so the mean covers every place in L2.
#include <ptx/memory.h>
#include <timing.h>

constexpr u32 LINES = 64, LINE_BYTES = 128;

DEVICE Address follow(Address at) {
    if (MEMORY == memory_shared)
        return load_weak(space_shared, at);
    return MEMORY == memory_l1 ? load_address_through_l1(at) : load_address_from_l2(at);
}

KERNEL {
    SHARED(u32, storage, LINES * LINE_BYTES / 4);
    const Address ring = MEMORY == memory_shared ? shared_address(space_shared, storage)
                                                 : launch.data + block_index() * LINES * LINE_BYTES;
    ROLLED for (u32 i = 0; i < LINES; i++) {
        const Address line = ring + i * LINE_BYTES, next = ring + (i + 1) % LINES * LINE_BYTES;
        if (MEMORY == memory_shared)
            store_weak(space_shared, line, next);
        else
            store_address(line, next);
    }
    // A per-thread address, since a uniform one may get a different instruction.
    Address at = address_after(launch, ring, thread_index());
    ROLLED for (u32 i = 0; i < LINES; i++) at = follow(at);

    const Timer timer = start_timer();
    TIMED_LOOP (step)
        at = follow(at);
    stop_timer(launch, timer, at);
    CHECK(u32(at - ring) == STEPS % LINES * LINE_BYTES);
}
