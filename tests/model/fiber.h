// Coroutines whose switches make no system call.
#pragma once

#include <cstddef>

namespace model {

class Fiber {
  public:
    // `entry` first runs at resume(), and never returns.
    explicit Fiber(void (*entry)());
    ~Fiber();
    Fiber(const Fiber &) = delete;

    void resume();  // from outside any fiber
    void suspend(); // from inside this one

  private:
    static void start();

    void (*entry)();
    char *stack;
    void *saved[5] = {};
    bool started = false;
};

} // namespace model
