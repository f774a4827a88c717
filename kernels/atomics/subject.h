// The operation under test, as a variant's FORM, OP, TYPE, MEMORY, SPACE, ORDER, SCOPE and HINT
// spell it. A kernel defines those that its benchmark has no axis for.
#include <atomics/values.h>
#include <ptx/builtin_atomic.h>
#include <ptx/cluster.h>
#include <timing.h>

#ifndef VIA
#define VIA via_ptx
#endif

DEVICE Bits operate(Address address, Bits value, Bits expected, u64 policy) {
    if (VIA == via_builtin)
        return builtin_access(VIA, OP, TYPE, ORDER, SCOPE, SPACE, address, value, expected);
    return typed_access(FORM, OP, TYPE, ORDER, SCOPE, SPACE, HINT, address, value, expected,
                        policy);
}

DEVICE bool has_result() {
    return FORM == form_atom && OP != op_store;
}

// Nothing after this starts before `result` has come back, as the thread might have to leave.
#define WAIT_FOR(result)      \
    if ((result)&launch.zero) \
    return

// The start of the memory under test. ptxas cannot tell that it is the same in every lane.
// With remote memory every thread calls this and, when it is done, release_memory.
DEVICE Address claim_memory(const Launch &launch) {
    DYNAMIC_SHARED(storage);
    const u32 zero = thread_index() * launch.zero;
    if (MEMORY == memory_global)
        return launch.data + zero;
    const Address own = shared_address(SPACE, storage);
    if (MEMORY == memory_shared)
        return own + zero;
    sync_cluster();
    return map_to_rank(SPACE, own, cluster_rank() ^ 1) + zero;
}

DEVICE void release_memory() {
    if (MEMORY == memory_remote)
        sync_cluster();
}

DEVICE void write_bits(Address address, Bits bits) {
    const u32 words[] = {bits.x, bits.y, bits.z, bits.w};
    UNROLLED for (u32 i = 0; i < type_pitch(TYPE) / 4; i++)
        store_volatile(SPACE, address + 4 * i, words[i % 4]);
}

DEVICE bool holds_bits(Address address, Bits bits) {
    const u32 words[] = {bits.x, bits.y, bits.z, bits.w};
    u32 difference = 0;
    UNROLLED for (u32 i = 0; i < type_pitch(TYPE) / 4; i++) difference |=
        load_volatile(SPACE, address + 4 * i) ^ words[i % 4];
    return difference == 0;
}

// One untimed operation whose outcome differs from its operand and from what the word held.
DEVICE void check_one_operation(const Launch &launch, Address address, u64 policy) {
    write_bits(address, first_value(OP));
    const Bits old = operate(address, operand_for(OP, TYPE), first_value(OP), policy);
    CHECK(holds_bits(address, value_after(OP, TYPE, 1)) &&
          (!has_result() || same_bits(TYPE, old, first_value(OP))));
}
