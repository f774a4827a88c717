// Independent jobs on as many threads as the process may really use.
#pragma once

#include "base/arena.h"

// The CPUs in the affinity mask, or the cgroup's quota where that is less. At least one.
size_t usable_cpus(void);

// The smallest CPU quota from `group` up to `root`, rounded up; SIZE_MAX without one.
size_t cgroup_cpus(const char *root, const char *group);

typedef void Job(Arena *arena, size_t index, void *context);

// Calls `job` for each index below `count`, starting them in order, and waits. Each thread has an
// arena of its own, which `arena` adopts at the end.
void parallel_for(Arena *arena, size_t count, Job *job, void *context);
