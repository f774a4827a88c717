// The twin of kernels/ptx/builtin_atomic.h.
#pragma once

#include <ptx/builtin.h>
#include <ptx/typed_access.h>

#define builtin_access(via, op, type, order, scope, space, address, value, expected) \
    typed_access(form_atom, op, type, order, scope, space, hint_none, address, value, expected, 0)
