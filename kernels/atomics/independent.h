// Throughput: every thread works on words of its own, a warp's side by side, and waits for their
// results after every eight operations. It takes several words in turn, since ptxas merges stores
// to one word.
#include "subject.h"

constexpr u32 IN_FLIGHT = 8;

KERNEL {
    const u32 pitch = type_pitch(TYPE), turns = pitch > 8 ? 4 : 8;
    const u32 warp_bytes = turns * WARP * pitch;
    const u32 warp = (MEMORY == memory_global ? block_index() * block_warps() : 0) + warp_index();
    const Address first = claim_memory(launch) + warp * warp_bytes + lane_index() * pitch;
    const u64 policy = create_policy(HINT, launch.data, launch.extra[0]);
    if (thread_index() == 0)
        check_one_operation(launch, first, policy);

    // A cas expects the value that it stores, so that every one succeeds.
    const Bits operand = hidden(operand_for(OP, TYPE), launch.one);
    ROLLED for (u32 turn = 0; turn < turns; turn++)
        write_bits(first + turn * WARP * pitch, OP == op_cas ? operand : first_value(OP));
    sync_block();

    u32 results = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const Bits old =
            operate(first + timed_copy % turns * WARP * pitch, operand, operand, policy);
        if (has_result())
            results ^= OP == op_load ? all_words(TYPE, old) : old.x;
        if (has_result() && timed_copy % IN_FLIGHT == IN_FLIGHT - 1)
            WAIT_FOR(results);
    }
    stop_timer(launch, timer, results);

    CHECK(holds_bits(first, value_after(OP, TYPE, STEPS / turns)));
    release_memory();
}
