// What kernels share whose threads all work on the same counters, which start at zero.
#define MEMORY (SPACE == space_shared ? memory_shared : memory_global)
#define ORDER order_relaxed
#define SCOPE scope_gpu
#define HINT hint_none
#include "subject.h"

constexpr u32 PLACEMENT_BYTES = 4096;

DEVICE u32 counters_offset(const Launch &launch) {
    return MEMORY == memory_global ? launch.placement * PLACEMENT_BYTES : 0;
}

DEVICE void clear_shared_counter(Address counter) {
    if (MEMORY == memory_shared)
        write_bits(counter, every_word(0));
    sync_block();
}

// True in one thread, once all that use its counters are done.
DEVICE bool sees_final_counts(const Launch &launch) {
    sync_block();
    if (thread_index() != 0)
        return false;
    // launch.extra[0] is the size of the memory, whose last word counts the finished blocks.
    const Address finished = launch.data + launch.extra[0] - sizeof(u32);
    return MEMORY == memory_shared || atomic_update(op_add, order_acq_rel, scope_gpu, space_global,
                                                    finished, 1) == grid_blocks() - 1;
}

DEVICE u32 blocks_per_counter() {
    return MEMORY == memory_global ? grid_blocks() : 1;
}
