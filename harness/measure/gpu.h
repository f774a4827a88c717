// The machine's GPUs, as a short-lived worker describes them.
#pragma once

#include "plan/benchmark.h"

// Plain data, so that it can cross a pipe.
typedef struct {
    int ordinal;
    char name[128];
    char uuid[48];    // "GPU-..." or "MIG-..."
    char bus_id[32];  // "0000:3b:00.0", or empty
    char driver[96];  // "580.65.06"; without NVML, "CUDA 13.0"
    char mig[32];     // the profile, such as "1g.10gb"; empty on a whole GPU
    int cuda_version; // the newest that the driver supports: 13000 for 13.0
    bool mps;
    bool one_of_several;
    bool monitored; // NVML knows it, so throttling and other tenants can be seen
    DeviceLimits limits;
} Gpu;

typedef LIST(Gpu) Gpus;

// Finds at least one, or fails with EXIT_UNAVAILABLE and the cause.
bool gpus_describe(Arena *arena, Gpus *gpus, Error *error);

// Those that `device` names: a number, a UUID or the start of one, or "all". Null is the first.
bool gpus_choose(Arena *arena, Gpus all, const char *device, Gpus *chosen, Error *error);
