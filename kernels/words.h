// Axis values that wrappers take, whether or not a benchmark sweeps them. The generator declares
// each benchmark's own values in the same way, so `SPACE == space_shared` is a plain comparison.
#pragma once

#include <launch.h>

#define WORD(axis, value) constexpr u32 axis##_##value = word_code(#value)

WORD(space, shared);
WORD(space, generic);
WORD(space, global);
WORD(space, cluster);

WORD(order, relaxed);
WORD(order, acquire);
WORD(order, release);
WORD(order, acq_rel);
WORD(order, sc);

WORD(scope, cta);
WORD(scope, cluster);
WORD(scope, gpu);
WORD(scope, sys);

WORD(via, ptx);
WORD(via, builtin);
