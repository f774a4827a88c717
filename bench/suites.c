#include "plan/benchmark.h"

extern const Suite timers_suite;
extern const Suite mbarrier_suite;
extern const Suite atomics_suite;
extern const Suite hints_suite;
extern const Suite barriers_suite;
extern const Suite cluster_suite;
extern const Suite pipeline_suite;
extern const Suite fences_suite;
extern const Suite grid_suite;
extern const Suite host_suite;

const Suite *const suites[] = {
    &timers_suite,
    &mbarrier_suite,
    &atomics_suite,
    &hints_suite,
    &barriers_suite,
    &cluster_suite,
    &pipeline_suite,
    &fences_suite,
    &grid_suite,
    &host_suite,
    NULL,
};
