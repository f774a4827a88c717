#include "measure/jobs.h"

#include "base/numbers.h"
#include "base/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CUBIN_ALIGNMENT = 64 };

static Job job_for(const Plan *plan, const PlannedCase *planned, const DeviceLimits *limits) {
    const Benchmark *benchmark = planned->c.benchmark;
    Job job = {.method = benchmark->method,
               .shape = case_shape(&planned->c, limits),
               .unroll = plan->variants.items[planned->variant].unroll,
               .variant = planned->variant};
    for (size_t i = 0; i < axis_count(benchmark); i++)
        job.axis[i] = axis_number(&planned->c, benchmark->axes[i].name);
    return job;
}

bool jobs_make(Arena *arena, const Plan *plan, const Build *build, const DeviceLimits *limits,
               Job **jobs, int *kernels, Error *error) {
    Arena scratch = {0};
    Text file = text_new(&scratch);
    size_t *cubin_offsets = NEW(&scratch, size_t, build->cubins.count);
    for (size_t i = 0; i < build->cubins.count; i++) {
        cubin_offsets[i] = file.length;
        if (build->cubins.items[i].size)
            text_add_bytes(&file, build->cubins.items[i].data, build->cubins.items[i].size);
        text_add_bytes(&file, (char[CUBIN_ALIGNMENT]){0},
                       CUBIN_ALIGNMENT - file.length % CUBIN_ALIGNMENT);
    }
    *jobs = NEW(arena, Job, plan->cases.count);
    for (size_t i = 0; i < plan->cases.count; i++) {
        const PlannedCase *planned = &plan->cases.items[i];
        if (planned->skip || build->variants[planned->variant].failure)
            continue;
        Job *job = &(*jobs)[i];
        *job = job_for(plan, planned, limits);
        job->cubin = build->variants[job->variant].cubin;
        job->cubin_offset = cubin_offsets[job->cubin];
        job->symbol_offset = file.length;
        const char *symbol = plan->variants.items[job->variant].symbol;
        text_add_bytes(&file, symbol, strlen(symbol) + 1);
    }
    *kernels = memory_file((Bytes){file.chars, file.length});
    bool ok = *kernels >= 0 ||
              fail(error, EXIT_UNAVAILABLE, "cannot store the kernels: %s", strerror(errno));
    arena_free(&scratch);
    return ok;
}

typedef struct {
    const PlannedCase *cases;
    uint64_t seed;
} Shuffle;

// One step of SplitMix64 is a bijection, so different numbers never tie.
static uint64_t rank_of(const Shuffle *shuffle, size_t number) {
    uint64_t state = shuffle->seed + number;
    return random_next(&state);
}

static int by_rank(const void *left, const void *right, void *context) {
    const Shuffle *shuffle = context;
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    if (shuffle->cases[a].group != shuffle->cases[b].group) {
        a = shuffle->cases[a].group;
        b = shuffle->cases[b].group;
    }
    return (rank_of(shuffle, a) > rank_of(shuffle, b)) -
           (rank_of(shuffle, a) < rank_of(shuffle, b));
}

void shuffle_cases(const PlannedCase *cases, size_t count, unsigned pass, size_t *order) {
    uint64_t state = pass;
    Shuffle shuffle = {cases, random_next(&state)};
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, by_rank, &shuffle);
}
