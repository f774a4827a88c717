#include "plan/benchmark.h"

extern const Suite timers_suite;
extern const Suite mbarrier_suite;
extern const Suite atomics_suite;
extern const Suite hints_suite;
extern const Suite fences_suite;

const Suite *const suites[] = {
    &timers_suite,
    &mbarrier_suite,
    &atomics_suite,
    &hints_suite,
    &fences_suite,
    NULL,
};
