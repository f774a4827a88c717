// Sends a message to the host, which is spinning, and waits until it comes back.
#include <mailbox.h>
#include <timing.h>

KERNEL {
    int patience = HOST_PATIENCE;
    u32 wrong = 0;
    const Timer timer = start_timer();
    TIMED_LOOP (step) {
        const u32 number = step + 1;
        const Address out = message_to_host(launch, number), in = message_to_gpu(launch, number);
        if (PAYLOAD == payload_word) {
            atomic_store(order_relaxed, scope_cta, space_global, out + PAYLOAD_OFFSET, ~number);
            atomic_store(order_release, scope_sys, space_global, out, number);
            POLL_WHILE (atomic_load(order_acquire, scope_sys, space_global, in) != number &&
                        --patience > 0) {
            }
            wrong |=
                atomic_load(order_relaxed, scope_cta, space_global, in + PAYLOAD_OFFSET) ^ ~number;
        } else {
            atomic_store(order_relaxed, scope_sys, space_global, out, number);
            POLL_WHILE (atomic_load(order_relaxed, scope_sys, space_global, in) != number &&
                        --patience > 0) {
            }
        }
    }
    stop_timer(launch, timer, wrong);
    CHECK(patience > 0 && wrong == 0);
}
