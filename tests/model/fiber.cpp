// ucontext only puts a fiber on its stack, since each swapcontext also sets the signal mask.
#include "fiber.h"

#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define __sanitizer_start_switch_fiber(...) (void)0
#define __sanitizer_finish_switch_fiber(...) (void)0
#define __asan_unpoison_memory_region(...) (void)0
#endif

#define SWITCHES __attribute__((noinline, no_sanitize_address))

namespace model {
namespace {

constexpr size_t STACK_BYTES = 256 << 10;

void *resumer[5];
Fiber *starting;
[[maybe_unused]] const void *resumer_stack;
[[maybe_unused]] size_t resumer_stack_bytes;

// __builtin_longjmp may not share a function with its __builtin_setjmp.
SWITCHES void jump(void **target) {
    __builtin_longjmp(target, 1);
}

SWITCHES void enter(char *stack, void (*start)()) {
    // Staggers the tops of the stacks, which would otherwise all fall in one cache set.
    static size_t stagger;
    stagger = (stagger + 832) % 32768;
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = stack;
    context.uc_stack.ss_size = STACK_BYTES - stagger;
    makecontext(&context, start, 0);
    setcontext(&context);
}

} // namespace

Fiber::Fiber(void (*function)()) : entry(function) {
    stack =
        static_cast<char *>(mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0));
    if (stack == MAP_FAILED) {
        perror("model: a fiber's stack");
        abort();
    }
}

Fiber::~Fiber() {
    __asan_unpoison_memory_region(stack, STACK_BYTES);
    munmap(stack, STACK_BYTES);
}

SWITCHES void Fiber::start() {
    __sanitizer_finish_switch_fiber(nullptr, &resumer_stack, &resumer_stack_bytes);
    starting->started = true;
    starting->entry();
}

SWITCHES void Fiber::resume() {
    [[maybe_unused]] static void *fake_stack;
    if (!__builtin_setjmp(resumer)) {
        __sanitizer_start_switch_fiber(&fake_stack, stack, STACK_BYTES);
        if (started)
            jump(saved);
        starting = this;
        enter(stack, start);
    }
    __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

SWITCHES void Fiber::suspend() {
    [[maybe_unused]] void *fake_stack = nullptr;
    if (!__builtin_setjmp(saved)) {
        __sanitizer_start_switch_fiber(&fake_stack, resumer_stack, resumer_stack_bytes);
        jump(resumer);
    }
    __sanitizer_finish_switch_fiber(fake_stack, &resumer_stack, &resumer_stack_bytes);
}

} // namespace model
