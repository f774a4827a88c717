#include "cli/measure.h"

#include "base/index.h"
#include "base/numbers.h"
#include "cli/prepare.h"
#include "measure/passes.h"
#include "report/json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool choose_gpus(Arena *arena, const Options *options, Gpus *gpus, Error *error) {
    Prepared prepared;
    Gpus all;
    if (!prepare_selection(arena, options, &prepared, error))
        return false;
    if (gpus_describe(arena, &all, error))
        return gpus_choose(arena, all, options->device, gpus, error);
    return fail(error, error->code,
                "%s\n`gpubench inspect` compiles and audits the same kernels without one, and "
                "`gpubench doctor` checks the set-up",
                copy_string(arena, error->message));
}

static bool keep_only(Arena *arena, Strings ids, Plan *plan, Error *error) {
    Index wanted = {0};
    FOR_EACH (id, ids)
        index_add(arena, &wanted, *id);
    size_t kept = 0;
    FOR_EACH (planned, plan->cases)
        if (!ids.count || index_find(&wanted, planned->id) != NOT_FOUND)
            plan->cases.items[kept++] = *planned;
    plan->cases.count = kept;
    return kept || fail(error, EXIT_BAD_INPUT, "the selection has none of the cases to measure");
}

// The probe is compiled and audited with the rest, but is no case of the report.
static bool remove_probe(Report *report, Error *error) {
    const ReportCase probe = report->cases.items[--report->cases.count];
    if (probe.status != STATUS_OK)
        return fail(error, EXIT_UNAVAILABLE, "cannot build the kernel that measures the clock: %s",
                    probe.reason);
    report->benchmarks.count--;
    if (report->code.count && same(report->code.items[report->code.count - 1].hash, probe.code))
        report->code.count--;
    return true;
}

static bool prepare(Arena *arena, const Options *options, MeasureRequest request,
                    Prepared *prepared, Error *error) {
    if (!prepare_selection(arena, options, prepared, error) ||
        !keep_only(arena, request.only, &prepared->plan, error))
        return false;
    PUSH(arena, &prepared->plan.cases,
         (PlannedCase){.c = {&probe_benchmark}, .id = probe_benchmark.name});
    Purpose purpose = {MODE_MEASURE, formatted(arena, "sm_%d", request.gpu->limits.arch),
                       request.gpu->cuda_version};
    return prepare_kernels(arena, purpose, prepared, error) &&
           remove_probe(&prepared->report, error);
}

typedef struct {
    Arena *arena;
    Report *report;
    const char *path;
    bool must_be_new; // until the first save has claimed a name
    bool warned;
    double started;
} Keeper;

static bool is_stream(const char *path) {
    struct stat status;
    return same(path, "-") || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

// Tries what saving will do, beside the file so as not to touch it.
static bool check_writable(Arena *arena, const char *path, Error *error) {
    if (same(path, "-"))
        return true;
    if (is_folder(path))
        return fail(error, EXIT_BAD_INPUT, "cannot write %s: it is a folder", path);
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return fail(error, EXIT_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    if (is_stream(path))
        return true;
    char *trial = formatted(arena, "%s.XXXXXX", path);
    int descriptor = mkstemp(trial);
    bool ok = (descriptor >= 0 && write_all(descriptor, "\n", 1)) ||
              fail(error, EXIT_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    if (descriptor >= 0) {
        close(descriptor);
        unlink(trial);
    }
    return ok;
}

// Saves as the first of x.json, x_2.json... that does not exist. These sort in that order. A file
// beside it holds the name meanwhile, since an empty x.json would outlast a kill as a bad report.
static bool save_as_new(Keeper *keeper, Error *error) {
    int stem = (int)(strlen(keeper->path) - strlen(".json"));
    for (unsigned number = 1;; number++) {
        const char *path =
            number == 1 ? keeper->path
                        : formatted(keeper->arena, "%.*s_%u.json", stem, keeper->path, number);
        const char *claim = formatted(keeper->arena, "%s.claim", path);
        int descriptor = open(claim, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno != EEXIST)
            return fail(error, EXIT_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
        if (descriptor < 0)
            continue;
        close(descriptor);
        bool is_free = access(path, F_OK) != 0;
        bool saved = is_free && report_save(keeper->report, path, error);
        unlink(claim);
        if (saved) {
            keeper->path = path;
            keeper->must_be_new = false;
        }
        if (is_free)
            return saved;
    }
}

static bool save(Keeper *keeper, Error *error) {
    keeper->report->seconds = monotonic_seconds() - keeper->started;
    return keeper->must_be_new ? save_as_new(keeper, error)
                               : report_save(keeper->report, keeper->path, error);
}

static bool has_timing(const Report *report) {
    FOR_EACH (c, report->cases)
        if (c->status == STATUS_OK)
            return true;
    return false;
}

bool was_attempted(const Report *report) {
    FOR_EACH (c, report->cases)
        if (c->status != STATUS_SKIPPED)
            return true;
    return false;
}

// A failure here is only a warning, since there may be room again by the end.
static void checkpoint(void *context) {
    Keeper *keeper = context;
    Error error;
    if (!has_timing(keeper->report) || save(keeper, &error) || keeper->warned)
        return;
    message("%s; measuring goes on", error.message);
    keeper->warned = true;
}

bool measure_selection(Arena *arena, const Options *options, MeasureRequest request, Report *report,
                       Error *error) {
    Keeper keeper = {arena, report, request.path, request.must_be_new,
                     .started = monotonic_seconds()};
    Prepared prepared;
    *report = (Report){0};
    if ((request.path && !check_writable(arena, request.path, error)) ||
        !prepare(arena, options, request, &prepared, error))
        return false;
    *report = prepared.report;
    Campaign campaign = {request.gpu,
                         &prepared.plan,
                         &prepared.build,
                         options->passes,
                         options->trip_scale,
                         options->timeout,
                         request.path && !is_stream(request.path) ? checkpoint : NULL,
                         &keeper};
    bool ok = run_passes(arena, &campaign, report, error);
    report->seconds = monotonic_seconds() - keeper.started;
    if (!ok && !has_timing(report)) {
        *report = (Report){0};
        return false;
    }
    if (!was_attempted(report))
        return check_outcome(report, error);
    if (!request.path)
        return ok;
    if (!save(&keeper, error))
        return false;
    if (request.saved_as)
        *request.saved_as = keeper.path;
    return ok;
}
