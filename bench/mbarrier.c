#include "plan/benchmark.h"

static Shape arrive_shape(const Case *c, const DeviceLimits *device) {
    (void)device;
    return (Shape){.max_steps = ((1U << 20) - 2) / axis_number(c, "threads")};
}

static void arrive_expect(const Case *c, Expectations *e) {
    if (e->arch >= 90)
        expect(e, EXPECT_EXACTLY, 1, "SYNCS.ARRIVE.TRANS64?(.RED).A1T0");
    else
        expect(e, EXPECT_EXACTLY, 1, "%s",
               axis_is(c, "space", "shared") ? "ATOMS.ARRIVE.64" : "ATOM.E.ARRIVE.64.STRONG.SM");
}

static const Benchmark arrive = {
    .name = "mbarrier/arrive",
    .question = "How often can a warp arrive?",
    .operation = "one mbarrier.arrive by every thread, independent of the one before",
    .axes = {{"space", "shared,generic", .contrast = true},
             {"result", "token,sink", .contrast = true},
             {"threads", "32,1,128,1024", .at_launch = true, .min = 1, .max = 1024}},
    .shape = arrive_shape,
    .expect = arrive_expect,
};

const Suite mbarrier_suite = {
    .name = "mbarrier",
    .summary = "mbarrier operations, shared against generic",
    .benchmarks = (const Benchmark *const[]){&arrive, NULL},
};
