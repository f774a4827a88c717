#include "plan/benchmark.h"

extern const Suite mbarrier_suite;

const Suite *const suites[] = {
    &mbarrier_suite,
    NULL,
};
