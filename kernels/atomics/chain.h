// Latency: one thread on each SM runs a chain of operations, each waiting for the one before.
// The result is the next operand, so that nothing stands between them; the words hold a value that
// this leaves unchanged. An operation without a result is followed by a load that reads it back.
// In global memory the chain walks 64 pieces of 4 KB, as an address may be near the SM or far.
#include "subject.h"

constexpr u32 PIECES = 64, PIECE_BYTES = 4096, LINE_BYTES = 128;

DEVICE Bits next_link(const Launch &launch, Address base, u32 offset, Bits value, u64 policy) {
    if (OP == op_load)
        return operate(address_after(launch, base, value.x) + offset, value, value, policy);
    value = operate(base + offset, value, fixed_point(OP), policy);
    if (has_result())
        return value;
    // Through another register, or ptxas would forward a store's value to the load.
    return typed_access(form_atom, op_load, TYPE, order_relaxed, SCOPE, SPACE, hint_none,
                        (base ^ launch.zero) + offset, value, value, 0);
}

KERNEL {
    const bool is_global = MEMORY == memory_global;
    const u32 pieces = is_global ? PIECES : 1, lines = PIECE_BYTES / LINE_BYTES;
    const u32 own =
        block_index() / lines * PIECES * PIECE_BYTES + block_index() % lines * LINE_BYTES;
    const Address first = claim_memory(launch) + (is_global ? own : 0);
    const u64 policy = create_policy(HINT, launch.data, launch.extra[0]);
    check_one_operation(launch, first, policy);

    Bits value = hidden(fixed_point(OP), launch.one);
    ROLLED for (u32 piece = 0; piece < pieces; piece++)
        write_bits(first + piece * PIECE_BYTES, value);

    u32 loaded = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const Address base =
            first + (timed_trip * UNROLL + timed_copy / 8 * 8) % pieces * PIECE_BYTES;
        value = next_link(launch, base, timed_copy % 8 % pieces * PIECE_BYTES, value, policy);
        if (OP == op_load && type_bytes(TYPE) > 4)
            loaded ^= all_words(TYPE, value);
    }
    stop_timer(launch, timer, value.x ^ loaded);

    CHECK(same_bits(TYPE, value, fixed_point(OP)) && holds_bits(first, fixed_point(OP)));
    release_memory();
}
