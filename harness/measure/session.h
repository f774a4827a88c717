// A worker's hold on its GPU: the context, the memory that all cases share, and loaded kernels.
#pragma once

#include "cuda/driver.h"
#include "measure/protocol.h"

// Grows when a case needs more. It aims for `planned` at once, so it is normally allocated once.
typedef struct {
    CUdeviceptr allocation, address; // `address` is aligned
    size_t size, planned;
} DeviceBuffer;

typedef struct {
    Arena *arena;
    const Mission *mission;
    const char *kernels; // KERNELS_FD, mapped
    CUdevice device;
    CUstream stream;
    CUevent event;         // without timing
    CUmodule *modules;     // by Job.cubin
    CUfunction *functions; // by Job.variant
    DeviceBuffer data, zeros, records;
    void *host_records; // pinned
    size_t host_records_size;
    uint32_t probe_trips;
    Conditions conditions;
} Session;

// A job whose kernel is loaded and whose memory is there.
typedef struct {
    Session *session;
    Arena *arena; // lasts until the job is answered
    const Job *job;
    const Shape *shape;
    CUfunction function;
    void *host; // Shape.host_bytes
    CUdeviceptr host_address;
    cpu_set_t home; // the worker's CPUs, while it is away on the job's
} Task;

// Fills in what the driver knows of a GPU. Needs no context.
bool describe_gpu(int ordinal, Gpu *gpu, Error *error);

// The caller sets `arena`, `mission` and `kernels`.
bool session_open(Session *session, Error *error);
void session_close(Session *session);
bool session_reserve_records(Session *session, size_t size, Error *error);

// Sets `*skip` to the reason when the job exceeds the device's limits, else to null.
bool task_begin(Session *session, Arena *arena, const Job *job, Task *task, const char **skip,
                Error *error);

// Follows every task_begin, once the stream is idle.
void task_end(Task *task);

// Queues the kernel. With `overlap` it may start before the previous one has ended.
bool task_launch(const Task *task, Launch *launch, bool overlap, Error *error);
