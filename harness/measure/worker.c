// A worker process: it reads its mission, answers for each job in turn, and ends.
#include "base/file.h"
#include "base/numbers.h"
#include "measure/methods.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>

static const double CLOCK_REFRESH_SECONDS = 0.1;

static const void *map_file(int descriptor, size_t least) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || (size_t)status.st_size < least)
        return NULL;
    void *content = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    return content == MAP_FAILED ? NULL : content;
}

static bool send_answer(Answer answer, const void *payload) {
    return write_all(ANSWERS_FD, &answer, sizeof answer) &&
           write_all(ANSWERS_FD, payload, answer.payload_size);
}

static bool send_reason(AnswerKind kind, const char *reason) {
    return send_answer((Answer){kind, .payload_size = strlen(reason)}, reason);
}

static bool describe(Arena *arena, Error *error) {
    int count;
    if (!driver_start(error) || !CU(DeviceGetCount, &count))
        return false;
    Gpu *gpus = NEW(arena, Gpu, (size_t)count);
    for (int i = 0; i < count; i++)
        if (!describe_gpu(i, &gpus[i], error))
            return false;
    return send_answer((Answer){ANSWER_GPUS, .payload_size = (size_t)count * sizeof *gpus}, gpus);
}

static bool apply_method(const Task *task, Answer *answer, double **cells, Error *error) {
    switch (task->job->method) {
    case METHOD_INTERVAL:
    case METHOD_OBSERVATION:
        return measure_samples(task, &answer->cost, error);
    case METHOD_MAP:
        *cells = NEW(task->arena, double, task->shape->samples);
        answer->payload_size = task->shape->samples * sizeof **cells;
        return measure_map(task, &answer->cost, *cells, error);
    case METHOD_HOST:
        return measure_host(task, &answer->cost, error);
    default:
        return measure_slope(task, &answer->cost, error);
    }
}

static bool reset_l2(Error *error) {
    return driver_check(cu.CtxResetPersistingL2Cache(), "cuCtxResetPersistingL2Cache", error);
}

// A driver may set some of L2 aside unasked, so a case that wants none has to say so too. The limit
// goes back to what it was whatever happens.
static bool apply_with_l2(const Task *task, Answer *answer, double **cells, Error *error) {
    const CUlimit limit = CU_LIMIT_PERSISTING_L2_CACHE_SIZE;
    const Gpu *gpu = &task->session->mission->gpu;
    size_t wanted = task->shape->l2_set_aside, before, granted = 0;
    if (!(wanted || task->shape->reset_l2) || !gpu->limits.max_persisting_l2_bytes)
        return apply_method(task, answer, cells, error);
    if (!CU(CtxGetLimit, &before, limit))
        return false;
    bool changes = wanted != before && !gpu->mps;
    bool ok = (!changes || CU(CtxSetLimit, limit, wanted)) && CU(CtxGetLimit, &granted, limit) &&
              reset_l2(error) && apply_method(task, answer, cells, error);
    answer->cost.l2_set_aside = granted;
    CUresult restored = changes ? cu.CtxSetLimit(limit, before) : CUDA_SUCCESS;
    Error later;
    return reset_l2(ok ? error : &later) && ok && driver_check(restored, "cuCtxSetLimit", error);
}

static const char *obstacle(const Mission *mission, const Job *job) {
    if (job->method == METHOD_SLOPE && !slope_is_possible(job))
        return "the unroll is too large for the operations that one launch allows";
    if (job->shape.overlap && job->shape.host_loop == HOST_GRAPH &&
        mission->gpu.cuda_version < 12030)
        return "needs a driver for CUDA 12.3";
    if (job->shape.l2_set_aside && mission->gpu.mps)
        return "MPS does not let a client set L2 aside";
    if (job->shape.l2_set_aside > mission->gpu.limits.max_persisting_l2_bytes)
        return "this GPU cannot set that much L2 aside";
    return NULL;
}

// Returns false when the context is of no more use.
static bool run_job(Session *session, Arena *arena, const Job *job, Error *error) {
    double started = monotonic_seconds();
    Task task = {0};
    Answer answer = {ANSWER_MEASURED};
    double *cells = NULL;
    const char *skip = obstacle(session->mission, job);
    bool ok = skip || task_begin(session, arena, job, &task, &skip, error);
    if (ok && !skip)
        ok = apply_with_l2(&task, &answer, &cells, error);
    if (!ok && cu.StreamSynchronize(session->stream) != CUDA_SUCCESS)
        return false;
    task_end(&task);
    answer.cost.seconds = monotonic_seconds() - started;
    if (!ok)
        return send_reason(ANSWER_FAILED, error->message);
    return skip ? send_reason(ANSWER_SKIPPED, skip) : send_answer(answer, cells);
}

static bool run_jobs(Session *session, const Task *probe, Error *error) {
    const Mission *mission = session->mission;
    double probed_at = monotonic_seconds();
    bool ok = true;
    for (size_t i = 0; ok && i < mission->job_count; i++) {
        if (monotonic_seconds() - probed_at > CLOCK_REFRESH_SECONDS) {
            ok = probe_refresh(probe, error);
            probed_at = monotonic_seconds();
        }
        Arena scratch = {0};
        ok = ok && run_job(session, &scratch, &mission->jobs[i], error);
        arena_free(&scratch);
    }
    return ok;
}

static bool measure(Arena *arena, const Mission *mission, Error *error) {
    Session session = {arena, mission, map_file(KERNELS_FD, 1)};
    if (!session.kernels)
        return fail(error, EXIT_UNAVAILABLE, "cannot map the kernels: %s", strerror(errno));
    // Before the driver starts, so that its threads and memory are near the GPU too.
    if (CPU_COUNT(&mission->cpus) && sched_setaffinity(0, sizeof mission->cpus, &mission->cpus))
        session.conditions.pinning_errno = errno;
    // Initializing the other GPUs takes time, and may disturb whoever uses them.
    if (mission->gpu.one_of_several && !mission->gpu.mps)
        setenv("CUDA_VISIBLE_DEVICES", mission->gpu.uuid, 1);
    Task probe;
    const char *skip;
    bool ok = session_open(&session, error) &&
              task_begin(&session, arena, &mission->probe, &probe, &skip, error) &&
              probe_warm_up(&probe, error) &&
              send_answer((Answer){ANSWER_READY, .conditions = session.conditions}, NULL) &&
              run_jobs(&session, &probe, error);
    if (ok)
        session_close(&session);
    return ok;
}

int worker_main(void) {
    const Mission *mission = map_file(MISSION_FD, sizeof *mission);
    if (!mission) {
        message(WORKER_ARGUMENT " is for gpubench's own use; see gpubench --help");
        return EXIT_BAD_INPUT;
    }
    prctl(PR_SET_NAME, "gpubench-worker");
    Arena arena = {0};
    Error error = {0};
    bool ok = mission->describe ? describe(&arena, &error) : measure(&arena, mission, &error);
    if (!ok)
        send_reason(ANSWER_BROKEN, error.message);
    arena_free(&arena);
    return ok ? EXIT_DONE : EXIT_UNAVAILABLE;
}
