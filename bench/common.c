#include "bench/common.h"

Needs needs_sm_90(const Case *c) {
    (void)c;
    return (Needs){90};
}

unsigned unroll_by_cost(const Case *c) {
    return axis_is(c, "cost", "issue") ? 320 : 64;
}

bool backs_off(const Case *c) {
    return has_axis(c, "sleep_ns") && !axis_is(c, "sleep_ns", "none");
}

const char *fence_scope(const char *scope) {
    return same(scope, "cta") ? "CTA" : same(scope, "sys") ? "SYS" : "GPU";
}
