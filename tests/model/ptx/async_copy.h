// The twin of kernels/ptx/async_copy.h.
#pragma once

#include <ptx/core.h>

DEVICE void cp_async_16(Address destination, Address source) {
    model::operation();
    model::queue_copy(model::locate(space_shared, destination, 16, 16),
                      model::locate(space_global, source, 16, 16), 16);
}

DEVICE void cp_async_wait_all() {
    model::operation();
    model::land_copies(model::copies_queued());
}

DEVICE void model_arrive_after_copies(u32 space, Address barrier) {
    model::defer([=, copies = model::copies_queued()] {
        model::land_copies(copies);
        model::mbarrier::arrive(space, barrier, 1, 0);
    });
}

DEVICE void cp_async_mbarrier_arrive(u32 space, Address barrier) {
    model::operation();
    model::mbarrier::add_pending(space, barrier);
    model_arrive_after_copies(space, barrier);
}

DEVICE void cp_async_mbarrier_arrive_noinc(u32 space, Address barrier) {
    model::operation();
    model_arrive_after_copies(space, barrier);
}

DEVICE void cp_async_bulk(Address destination, Address source, u32 bytes, Address barrier) {
    model::operation();
    REQUIRE(bytes % 16 == 0, "a bulk copy of %u bytes, which is not a multiple of 16", bytes);
    model::defer([=] {
        __builtin_memcpy(model::locate(space_cluster, destination, bytes, 16),
                         model::locate(space_global, source, bytes, 16), bytes);
        model::mbarrier::add_transactions(space_cluster, barrier, -s64(bytes));
    });
}

DEVICE void fence_async_proxy_shared() {
    model::operation();
}
