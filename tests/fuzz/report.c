// libFuzzer's entry point for `make fuzz`.
#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    bool accepted;
    const char *promise = broken_promise(
        &arena, (Bytes){copy_prefix(&arena, (const char *)data, size), size}, &accepted);
    if (promise) {
        message("broken: %s", promise);
        abort();
    }
    arena_free(&arena);
    return 0;
}
