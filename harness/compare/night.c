#include "compare/night.h"

#include <math.h>

enum { NIGHTS_TO_SHOW_DRIFT = 7 };

// Only the pin's regressions count: it is there against creep, and improvements outgrow it.
static void add_pinned(Arena *arena, Comparison *comparison, Baseline *pin) {
    Comparison pinned = compare_with(arena, pin, comparison->threshold);
    Change **by_case = NEW(arena, Change *, comparison->report->cases.count);
    const ReportCase *first = comparison->report->cases.items;
    FOR_EACH (change, comparison->changes)
        if (change->now)
            by_case[change->now - first] = change;
    comparison->idle_pin = true;
    FOR_EACH (change, pinned.changes) {
        comparison->idle_pin &= change->before.passes < MIN_PASSES;
        Change *own = change->verdict == VERDICT_REGRESSED ? by_case[change->now - first] : NULL;
        if (own && own->verdict != VERDICT_REGRESSED) {
            *own = *change;
            own->pinned = true;
        }
    }
}

static void overrule(Change *change, CaseVerdict verdict, const char *why) {
    change->verdict = verdict;
    change->why = why;
    change->fails = verdict == VERDICT_FAILED;
}

// GPUs of one model differ a little. If that kept a newcomer's nights out of its baseline, it would
// never get the three that take it out of the pool.
static void welcome_newcomer(Change *change) {
    if (change->peers_only &&
        (change->verdict == VERDICT_IMPROVED || change->verdict == VERDICT_INCONCLUSIVE))
        overrule(change, VERDICT_NEW, "this GPU's first night, and not slower than its peers");
}

static bool is_suspect(const Change *change) {
    return change->verdict == VERDICT_REGRESSED || change->verdict == VERDICT_IMPROVED;
}

// A few nights have not shown how far a case drifts, and the spread of its passes stands in for
// that: the gap must be twice the spread, or else clear three times the threshold. Without this,
// noisy cases raise false alarms in a history's first week.
static bool is_within_likely_drift(const Change *change, Range again, double threshold) {
    if (change->nights >= NIGHTS_TO_SHOW_DRIFT)
        return false;
    Range before = change->before, both = change->after;
    both.fastest = fmin(both.fastest, again.fastest);
    both.slowest = fmax(both.slowest, again.slowest);
    double gap = fmax(both.fastest - before.slowest, before.fastest - both.slowest);
    double spread = fmax(both.slowest - both.fastest, before.slowest - before.fastest);
    return gap < 2 * spread && judge(before, both, change->unit, 3 * threshold) != change->verdict;
}

static void confirm(Change *change, const ReportCase *again, double threshold) {
    if (!again || again->status == STATUS_SKIPPED)
        overrule(change, VERDICT_INCONCLUSIVE, "it could not be measured again");
    else if (again->status != STATUS_OK)
        overrule(change, VERDICT_FAILED, again->reason ? again->reason : "when measured again");
    else if (again->unstable)
        overrule(change, VERDICT_UNSTABLE, again->unstable);
    else if (judge(change->before, range_of(again, change->unit), change->unit,
                   threshold_for(again, threshold)) != change->verdict)
        overrule(change, VERDICT_INCONCLUSIVE, "the change did not hold when measured again");
    else if (is_within_likely_drift(change, range_of(again, change->unit), threshold))
        overrule(change, VERDICT_INCONCLUSIVE, "too noisy for a baseline of so few nights");
}

static bool confirm_suspects(Arena *arena, const NightRequest *request, Comparison *comparison,
                             Error *error) {
    Strings suspects = {0};
    FOR_EACH (change, comparison->changes)
        if (is_suspect(change))
            PUSH(arena, &suspects, change->id);
    Report again = {0};
    bool worthwhile =
        suspects.count && comparison->report->complete && !is_too_disturbed(comparison);
    bool ok = !worthwhile || request->measure_again(request->context, suspects, &again, error);
    comparison->unconfirmed = !ok;
    Index ids = {0};
    FOR_EACH (c, again.cases)
        index_add(arena, &ids, c->id);
    FOR_EACH (change, comparison->changes) {
        if (!is_suspect(change))
            continue;
        size_t at = index_find(&ids, change->id);
        confirm(change, at == NOT_FOUND ? NULL : &again.cases.items[at], comparison->threshold);
    }
    return ok;
}

bool judge_night(Arena *arena, NightRequest request, Report *tonight, Comparison *comparison,
                 Error *error) {
    request.history->without_peers = request.init && !request.history->own_nights;
    *comparison = compare_with(arena, request.history, request.threshold);
    comparison->starts_history = request.init;
    FOR_EACH (change, comparison->changes) {
        welcome_newcomer(change);
        // As in `run`, even if the case never worked.
        change->fails |= change->verdict == VERDICT_FAILED;
    }
    if (request.pin)
        add_pinned(arena, comparison, request.pin);
    bool ok = confirm_suspects(arena, &request, comparison, error);
    FOR_EACH (change, comparison->changes)
        if (change->now && change->now->status != STATUS_SKIPPED)
            tonight->cases.items[change->now - tonight->cases.items].verdict =
                verdict_names[change->verdict];
    return ok;
}

static bool has_verdict(const ReportCase *c, CaseVerdict verdict) {
    return same(c->verdict, verdict_names[verdict]);
}

// A report from `run` has no verdicts.
static bool is_undecided(const ReportCase *c) {
    return c->verdict ? has_verdict(c, VERDICT_INCONCLUSIVE)
                      : c->status == STATUS_OK && !c->unstable;
}

static bool settles(const Acceptance *acceptance, const Report *night, const ReportCase *c) {
    if (is_undecided(c))
        return acceptance->named && night->complete && night->mode == MODE_MEASURE;
    return c->verdict && !has_verdict(c, VERDICT_UNSTABLE) && !has_verdict(c, VERDICT_FAILED);
}

void accept_night(Acceptance *acceptance, Report *night) {
    Arena *arena = acceptance->arena, scratch = {0};
    const ReportDevice *gpu = &night->device;
    size_t kept = 0;
    FOR_EACH (c, night->cases) {
        if (!settles(acceptance, night, c) ||
            (acceptance->selects && !acceptance->selects(acceptance->context, gpu, c->id)))
            continue;
        const char *key = formatted(&scratch, "%s %s %s", gpu->uuid ? gpu->uuid : "",
                                    gpu->mig ? gpu->mig : "", c->id);
        if (index_find(&acceptance->settled, key) != NOT_FOUND)
            continue;
        index_add(arena, &acceptance->settled, copy_string(arena, key));
        if (has_verdict(c, VERDICT_REGRESSED) || is_undecided(c)) {
            PUSH(arena, &acceptance->ids, copy_string(arena, c->id));
            c->verdict = ACCEPTED;
            night->cases.items[kept++] = *c;
        }
    }
    night->cases.count = kept;
    arena_free(&scratch);
}
