// NVML, which knows what the driver API does not. It is optional: without it these find nothing.
// It creates no CUDA context, so the supervisor may use it.
#pragma once

#include "base/text.h"

typedef struct NvmlDevice NvmlDevice;

// These load and initialize NVML on first use, and return null on any failure.
const char *nvml_driver_version(void);
NvmlDevice *nvml_find(const char *uuid);

// Why the clocks are being held down now, or null. Idling and a user's clock settings don't count.
const char *nvml_slowdown(NvmlDevice *device);

// How many processes have a context there. Counted, since a container's pids are not the driver's.
unsigned nvml_process_count(NvmlDevice *device, bool mps);
