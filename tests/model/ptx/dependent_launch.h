// The twin of kernels/ptx/dependent_launch.h. The model ends each kernel before it starts the next.
#pragma once

#include <ptx/core.h>

DEVICE void launch_dependents() {
    model::operation();
}

DEVICE void wait_for_prerequisite() {
    model::operation();
}
