#include "cli/prepare.h"

#include "base/pattern.h"
#include "base/version.h"
#include "cli/audited.h"
#include "cli/choose.h"
#include "cli/describe.h"
#include "own/benchmarks.h"
#include "own/foreign.h"

#include <stdlib.h>
#include <time.h>

static bool check_expect(const Options *options, Error *error) {
    Pattern pattern;
    bool ok = pattern_compile(&pattern, "--expect", options->expect, error);
    pattern_free(&pattern);
    return ok;
}

bool prepare_selection(Arena *arena, const Options *options, Prepared *prepared, Error *error) {
    OwnFile *own = options->kernel ? NEW(arena, OwnFile, 1) : NULL;
    *prepared = (Prepared){.options = options, .own = own, .selection = options->selection};
    return (!own || own_read(arena, options->kernel, own, error)) &&
           check_tool_options(options, own, error) && check_expect(options, error) &&
           (!own || own_benchmarks(arena, own, &prepared->selection, error)) &&
           plan_select(arena, &prepared->selection, &prepared->plan, error);
}

// Built-in kernels may follow another compiler's in a plan, as the one that measures the clock
// does. NVRTC builds those.
static bool build_mixed(Arena *arena, Purpose purpose, Toolchain *toolchain, BuildRequest request,
                        Prepared *prepared, Error *error) {
    Plan foreign = prepared->plan, rest = prepared->plan;
    for (; rest.variants.count && rest.variants.items->example.benchmark->symbol;
         rest.variants.items++)
        rest.variants.count--;
    foreign.variants.count -= rest.variants.count;
    Build *build = &prepared->build, more;
    if (!build_foreign(arena, toolchain, prepared->own, &foreign, request, build, error))
        return false;
    if (!rest.variants.count)
        return true;

    Toolchain nvrtc = {BY_NVRTC, toolchain->target, .disassembler = toolchain->disassembler};
    if (!toolchain_find(arena, &nvrtc, NULL, purpose.driver_cuda, error) ||
        !build_variants(arena, &nvrtc, &rest, request, &more, error))
        return false;
    CompiledVariant *all = NEW(arena, CompiledVariant, prepared->plan.variants.count);
    for (size_t i = 0; i < foreign.variants.count; i++)
        all[i] = build->variants[i];
    for (size_t i = 0; i < rest.variants.count; i++) {
        all[foreign.variants.count + i] = more.variants[i];
        all[foreign.variants.count + i].cubin += build->cubins.count;
    }
    build->variants = all;
    FOR_EACH (cubin, more.cubins)
        PUSH(arena, &build->cubins, *cubin);
    return true;
}

// A user's file of which no variant compiles is wrong input, not a finding.
static bool check_compiles(const Prepared *prepared, Error *error) {
    const char *failure = NULL;
    for (size_t i = 0; i < prepared->plan.variants.count; i++) {
        if (!prepared->plan.variants.items[i].example.benchmark->sources)
            continue;
        if (!prepared->build.variants[i].failure)
            return true;
        failure = failure ? failure : prepared->build.variants[i].failure;
    }
    const OwnFile *own = prepared->own;
    if (!own || !failure)
        return true;
    return fail(error, EXIT_BAD_INPUT, "%s does not compile: %s%s", own->path, failure,
                has_source_file(&own->sources, "timing.h") ? ""
                                                           : "\nIt lacks #include <timing.h>.");
}

static bool build(Arena *arena, Purpose purpose, Toolchain *toolchain, Prepared *prepared,
                  Error *error) {
    BuildRequest request = {.cubins = purpose.mode == MODE_MEASURE,
                            .must_disassemble =
                                purpose.mode == MODE_INSPECT || prepared->options->expect,
                            .dump = prepared->options->dump};
    if (prepared->own && prepared->own->route != BY_NVRTC)
        return build_mixed(arena, purpose, toolchain, request, prepared, error);
    return build_variants(arena, toolchain, &prepared->plan, request, &prepared->build, error) &&
           check_compiles(prepared, error);
}

static const char *utc_now(Arena *arena) {
    char text[32];
    struct tm fields;
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &fields));
    return copy_string(arena, text);
}

bool prepare_kernels(Arena *arena, Purpose purpose, Prepared *prepared, Error *error) {
    const char *started = utc_now(arena);
    Toolchain toolchain;
    if (!choose_toolchain(arena, purpose, prepared, &toolchain, error))
        return false;
    prepared->offered = (Needs){toolchain.target.arch, toolchain.compiler.ptx};
    if (toolchain.route == BY_CLANG)
        prepared->offered.llvm = (int)strtol(toolchain.compiler.version, NULL, 10);
    plan_target(arena, &prepared->selection, prepared->offered, &prepared->plan);
    if (!build(arena, purpose, &toolchain, prepared, error))
        return false;
    prepared->report = (Report){.mode = purpose.mode,
                                .started = started,
                                .tool_version = GPUBENCH_VERSION,
                                .command = prepared->options->command_line,
                                .device = {.arch = toolchain.target.name},
                                .toolchain = {.name = route_name(toolchain.route),
                                              .version = toolchain.compiler.version,
                                              .assembler = toolchain.assembler.version,
                                              .disassembler = toolchain.disassembler.version,
                                              .cccl = toolchain.cccl.version}};
    describe_benchmarks(arena, &prepared->plan, &prepared->report);
    return add_audited_cases(arena, &toolchain.target, prepared, error);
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
