#include "cli/prepare.h"

#include "audit/audit.h"
#include "base/index.h"
#include "base/parallel.h"
#include "base/version.h"
#include "cli/describe.h"

#include <time.h>

bool prepare_selection(Arena *arena, const Options *options, Prepared *prepared, Error *error) {
    *prepared = (Prepared){.options = options, .selection = options->selection};
    return plan_select(arena, &prepared->selection, &prepared->plan, error);
}

// Looks for CCCL only when a case needs it, and skips those cases when it is missing.
static void choose_cccl(Arena *arena, Plan *plan, Toolchain *toolchain) {
    bool looked = false;
    Error cause;
    FOR_EACH (planned, plan->cases) {
        if (planned->skip || !planned->c.benchmark->cccl)
            continue;
        if (!looked && !find_cccl(arena, &toolchain->compiler, &toolchain->cccl, &cause))
            message("%s", cause.message);
        looked = true;
        if (!toolchain->cccl.path)
            planned->skip = "needs the CUDA toolkit's CCCL headers";
    }
}

static bool choose_toolchain(Arena *arena, Purpose purpose, Prepared *prepared,
                             Toolchain *toolchain, Error *error) {
    const Options *options = prepared->options;
    *toolchain = (Toolchain){.name = "nvrtc"};
    if (!target_parse(purpose.arch ? purpose.arch : options->arch, &toolchain->target, error) ||
        !find_nvrtc_for(arena, options->nvrtc, purpose.driver_cuda, &toolchain->target,
                        &toolchain->compiler, error))
        return false;
    if (!find_nvdisasm(arena, &toolchain->disassembler, error)) {
        if (purpose.mode == MODE_INSPECT)
            return false;
        message("cases are not audited: %s", error->message);
    }
    choose_cccl(arena, &prepared->plan, toolchain);
    return true;
}

typedef struct {
    const Prepared *prepared;
    Audit *audits; // parallel to the variants
} Auditing;

static void audit_job(Arena *arena, size_t i, void *context) {
    const Auditing *auditing = context;
    const Prepared *prepared = auditing->prepared;
    Instructions instructions = prepared->build.variants[i].instructions;
    if (instructions.count)
        auditing->audits[i] = audit_variant(arena, &prepared->plan.variants.items[i],
                                            prepared->offered.arch, instructions);
}

static ReportCase case_of(Arena *arena, const Prepared *prepared, const PlannedCase *planned,
                          const Audit *audits) {
    if (planned->skip)
        return (ReportCase){planned->id, STATUS_SKIPPED, planned->skip};
    const char *failure = prepared->build.variants[planned->variant].failure;
    if (failure)
        return (ReportCase){planned->id, STATUS_FAILED,
                            formatted(arena, "does not compile: %s", failure)};
    const Audit *audit = &audits[planned->variant];
    return (ReportCase){.id = planned->id,
                        .status = audit->status == AUDIT_FAILED ? STATUS_FAILED : STATUS_OK,
                        .reason = audit->reason,
                        .audit = audit->status,
                        .code = audit->code.hash,
                        .note = audit->note,
                        .no_ratio = audit->no_ratio,
                        .unroll = prepared->plan.variants.items[planned->variant].unroll,
                        .glue = audit->glue};
}

static void add_audited_cases(Arena *arena, Prepared *prepared) {
    Report *report = &prepared->report;
    size_t count = prepared->plan.variants.count;
    Audit *audits = NEW(arena, Audit, count);
    parallel_for(arena, count, audit_job, &(Auditing){prepared, audits});
    Index hashes = {0};
    for (const Audit *audit = audits; audit < audits + count; audit++)
        if (audit->code.hash && index_add(arena, &hashes, audit->code.hash) == report->code.count)
            PUSH(arena, &report->code, audit->code);
    FOR_EACH (planned, prepared->plan.cases)
        PUSH(arena, &report->cases, case_of(arena, prepared, planned, audits));
}

static const char *utc_now(Arena *arena) {
    char text[32];
    struct tm fields;
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &fields));
    return copy_string(arena, text);
}

bool prepare_kernels(Arena *arena, Purpose purpose, Prepared *prepared, Error *error) {
    Toolchain toolchain;
    if (!choose_toolchain(arena, purpose, prepared, &toolchain, error))
        return false;
    prepared->offered = (Needs){toolchain.target.arch, toolchain.compiler.ptx};
    plan_target(arena, &prepared->selection, prepared->offered, &prepared->plan);
    prepared->report = (Report){.mode = purpose.mode,
                                .started = utc_now(arena),
                                .tool_version = GPUBENCH_VERSION,
                                .command = prepared->options->command_line,
                                .device = {.arch = toolchain.target.name},
                                .toolchain = {.name = toolchain.name,
                                              .version = toolchain.compiler.version,
                                              .disassembler = toolchain.disassembler.version,
                                              .cccl = toolchain.cccl.version}};
    BuildRequest request = {.cubins = purpose.mode == MODE_MEASURE,
                            .must_disassemble = purpose.mode == MODE_INSPECT,
                            .dump = prepared->options->dump};
    if (!build_variants(arena, &toolchain, &prepared->plan, request, &prepared->build, error))
        return false;
    add_audited_cases(arena, prepared);
    describe_benchmarks(arena, &prepared->plan, &prepared->report);
    return true;
}

bool check_outcome(const Report *report, Error *error) {
    size_t count = report->cases.count, skipped = 0, failed = 0;
    const ReportCase *first_failed = NULL;
    FOR_EACH (each, report->cases) {
        skipped += each->status == STATUS_SKIPPED;
        if (each->status != STATUS_OK && each->status != STATUS_SKIPPED && !failed++)
            first_failed = each;
    }
    if (first_failed)
        return fail(error, EXIT_FINDING, "%zu of %zu cases failed%s %s: %s", failed, count,
                    failed > 1 ? ", first" : ":", first_failed->id, first_failed->reason);
    if (count && skipped == count)
        return fail(error, EXIT_BAD_INPUT, "every selected case was skipped on %s: %s",
                    report->device.arch, report->cases.items[0].reason);
    return true;
}
