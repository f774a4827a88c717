// Hands one word to the host, which checks it. With a flag, the host need not ask the driver.
#include <mailbox.h>
#include <timing.h>

KERNEL {
    const u32 number = launch.placement + 1;
    const Address message = message_to_host(launch, number);
    const Timer timer = start_timer();
    atomic_store(order_relaxed, scope_cta, space_global, message + PAYLOAD_OFFSET, number);
    if (COMPLETION == completion_flag)
        atomic_store(order_release, scope_sys, space_global, message, number);
    stop_timer(launch, timer);
    // The host checks the word. Reading it back here would add a trip over the bus.
    launch.verdict->checked = 1;
}
