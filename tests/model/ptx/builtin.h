// The twin of kernels/ptx/builtin.h.
#pragma once

#include <ptx/core.h>

#define builtin_clock64 read_clock64
#define builtin_clock read_clock
#define builtin_globaltimer read_globaltimer
#define builtin_globaltimer_lo read_globaltimer_lo
