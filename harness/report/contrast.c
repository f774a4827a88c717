#include "report/contrast.h"

#include "report/step.h"

#include <ctype.h>
#include <math.h>

static void compare_costs(Contrast *contrast, const ReportCase *c, const ReportCase *baseline) {
    bool in_cycles = c->cycles.present && baseline->cycles.present;
    const Timing *own = in_cycles ? &c->cycles : &c->ns;
    const Timing *base = in_cycles ? &baseline->cycles : &baseline->ns;
    if (!own->present || !base->present)
        return;
    contrast->unit = in_cycles ? "cycles" : "ns";
    double smallest = in_cycles ? SMALLEST_CYCLES : SMALLEST_NS;
    if (own->median < smallest || base->median < smallest || fastest_pass(base) < smallest / 10) {
        contrast->kind = CONTRAST_DIFFERENCE;
        contrast->value = own->median - base->median;
        contrast->low = fastest_pass(own) - slowest_pass(base);
        contrast->high = slowest_pass(own) - fastest_pass(base);
    } else {
        contrast->kind = CONTRAST_RATIO;
        contrast->value = own->median / base->median;
        contrast->low = fastest_pass(own) / slowest_pass(base);
        contrast->high = slowest_pass(own) / fastest_pass(base);
    }
}

// Without the listing, which is slow to read and would add only the instructions' order.
static const Loop *counted_loop(Arena *arena, ReportCode code) {
    code.sass.count = 0;
    return loop_of(arena, &code);
}

static CodeChange relate_code(const ViewCase *c, const ViewCase *baseline) {
    if (c->c->code && same(c->c->code, baseline->c->code))
        return CODE_SAME;
    if (!c->code || !baseline->code)
        return CODE_UNKNOWN;
    // Where no step synchronizes, the other instructions are the subject.
    bool telling = false;
    FOR_EACH (entry, c->code->opcodes)
        telling |= is_telling_opcode(entry->opcode) && entry->count >= c->c->unroll;
    Arena scratch = {0};
    LoopDiff diff = loop_diff(&scratch, counted_loop(&scratch, *baseline->code),
                              baseline->c->unroll, counted_loop(&scratch, *c->code), c->c->unroll);
    bool alike = telling && diff.change != CODE_SYNCHRONIZATION &&
                 same(timer_reads(&scratch, c->code, c->c->unroll),
                      timer_reads(&scratch, baseline->code, baseline->c->unroll));
    arena_free(&scratch);
    return alike ? CODE_ARITHMETIC : CODE_SYNCHRONIZATION;
}

static Contrast contrast_of(const ViewCase *c, const ViewCase *baseline) {
    Contrast contrast = {c, baseline, CONTRAST_UNTIMED, .code = relate_code(c, baseline)};
    if (c->c->no_ratio || baseline->c->no_ratio) {
        contrast.kind = CONTRAST_NO_RATIO;
        contrast.note = c->c->no_ratio ? c->c->note : baseline->c->note;
    } else {
        compare_costs(&contrast, c->c, baseline->c);
    }
    return contrast;
}

// The case that differs from `c` only in being at `position` on `axis`, or null.
static const ViewCase *neighbour(const ViewBenchmark *benchmark, const ViewCase *c, size_t axis,
                                 size_t position) {
    unsigned at[VIEW_MAX_AXES];
    for (size_t i = 0; i < benchmark->axes.count; i++)
        at[i] = i == axis ? (unsigned)position : c->at[i];
    return view_case_at(benchmark, at);
}

static void add_axis(Arena *arena, const ViewBenchmark *benchmark, size_t axis,
                     ContrastGroups *groups) {
    const ViewAxis *on = &benchmark->axes.items[axis];
    size_t base = baseline_position(on);
    if (base == NOT_FOUND)
        return;
    ContrastGroup *by_value = NEW(arena, ContrastGroup, on->values.count);
    FOR_EACH (c, benchmark->cases) {
        if (c->at[axis] == base || c->c->status != STATUS_OK)
            continue;
        const ViewCase *baseline = neighbour(benchmark, c, axis, base);
        if (baseline && baseline->c->status == STATUS_OK)
            PUSH(arena, &by_value[c->at[axis]].pairs, contrast_of(c, baseline));
    }
    for (size_t i = 0; i < on->values.count; i++)
        if (by_value[i].pairs.count)
            PUSH(arena, groups,
                 (ContrastGroup){axis, on->values.items[i], on->baseline, by_value[i].pairs});
}

ContrastGroups benchmark_contrasts(Arena *arena, const ViewBenchmark *benchmark) {
    ContrastGroups groups = {0};
    for (size_t axis = 0; axis < benchmark->axes.count; axis++)
        if (benchmark->axes.items[axis].contrast)
            add_axis(arena, benchmark, axis, &groups);
    return groups;
}

static char *format_value(Arena *arena, ContrastKind kind, double value) {
    if (kind == CONTRAST_RATIO)
        return fabs(value) < 0.095 ? formatted(arena, "%.2g", value) : format_number(arena, value);
    return formatted(arena, "%s%s", value > -0.005 ? "+" : "", format_number(arena, value));
}

// A ratio or a difference, with its range where that shows in the digits.
static void add_value(Text *text, const Contrast *contrast) {
    const char *low = format_value(text->arena, contrast->kind, contrast->low);
    const char *high = format_value(text->arena, contrast->kind, contrast->high);
    text_add(text, format_value(text->arena, contrast->kind, contrast->value));
    if (contrast->kind == CONTRAST_DIFFERENCE)
        text_printf(text, " %s", contrast->unit);
    if (!same(low, high))
        text_printf(text, " (%s to %s)", low, high);
}

static const char *const relations[] = {[CODE_UNKNOWN] = "not timed",
                                        [CODE_SAME] = "same code",
                                        [CODE_ARITHMETIC] = "same sync instructions",
                                        [CODE_SYNCHRONIZATION] = "different code"};

char *contrast_text(Arena *arena, const Contrast *contrast) {
    Text text = text_new(arena);
    if (contrast->kind == CONTRAST_UNTIMED)
        text_add(&text, relations[contrast->code]);
    else if (contrast->kind == CONTRAST_NO_RATIO)
        text_printf(&text, "no ratio (%s)", contrast->note ? contrast->note : "not comparable");
    else
        add_value(&text, contrast);
    if (contrast->kind != CONTRAST_UNTIMED &&
        (contrast->code == CODE_SAME || contrast->code == CODE_ARITHMETIC))
        text_printf(&text, ", %s", relations[contrast->code]);
    return text.chars;
}

// A number, a word such as "yes", or a word that two axes share means nothing without its axis.
static bool needs_axis(const ViewBenchmark *benchmark, const ContrastGroup *group) {
    static const char *vague[] = {"yes", "no", "on", "off", "none", "nothing", "all", "default"};
    Strings words = {vague, COUNT_OF(vague)};
    bool needed = isdigit((unsigned char)*group->value) ||
                  contains_string(words, group->baseline) || same(group->value, "none");
    for (size_t axis = 0; axis < benchmark->axes.count; axis++)
        needed |=
            axis != group->axis && same(benchmark->axes.items[axis].baseline, group->baseline);
    return needed;
}

char *contrast_name(Arena *arena, const ViewBenchmark *benchmark, const ContrastGroup *group) {
    bool named = needs_axis(benchmark, group);
    return formatted(arena, "%s%s%s / %s", named ? benchmark->axes.items[group->axis].name : "",
                     named ? "=" : "", group->value, group->baseline);
}

// The pairs of one kind.
typedef struct {
    size_t count;
    const Contrast *least, *most;
    double low, high;
} Spread;

static Spread spread_of(const ContrastGroup *group, ContrastKind kind) {
    Spread spread = {.low = INFINITY, .high = -INFINITY};
    FOR_EACH (pair, group->pairs) {
        if (pair->kind != kind)
            continue;
        if (!spread.count++ || pair->value < spread.least->value)
            spread.least = pair;
        if (!spread.most || pair->value > spread.most->value)
            spread.most = pair;
        spread.low = fmin(spread.low, pair->low);
        spread.high = fmax(spread.high, pair->high);
    }
    return spread;
}

// The fewest axes on which agreeing with `extreme` puts a ratio within `tolerance` of it.
static AxisSet explaining_axes(const ViewBenchmark *benchmark, const ContrastGroup *group,
                               const Contrast *extreme, double tolerance) {
    AxisSet axes = varying_axes(benchmark) & ~AXIS_BIT(group->axis);
    for (size_t axis = 0; axis < benchmark->axes.count; axis++) {
        AxisSet fewer = axes & ~AXIS_BIT(axis);
        bool holds = true;
        FOR_EACH (pair, group->pairs)
            if (pair->kind == CONTRAST_RATIO && compare_on_axes(pair->c, extreme->c, fewer) == 0)
                holds &= fabs(log(pair->value / extreme->value)) <= tolerance;
        axes = holds ? fewer : axes;
    }
    return axes;
}

static char *spread_text(Arena *arena, const ViewBenchmark *benchmark, const ContrastGroup *group,
                         Spread spread) {
    ContrastKind kind = spread.least->kind;
    const char *least = format_value(arena, kind, spread.least->value);
    const char *most = format_value(arena, kind, spread.most->value);
    Text text = text_new(arena);
    if (same(least, most)) {
        Contrast all = *spread.least;
        all.low = spread.low;
        all.high = spread.high;
        add_value(&text, &all);
        return text.chars;
    }
    if (kind == CONTRAST_DIFFERENCE)
        return formatted(arena, "%s to %s %s", least, most, spread.least->unit);
    // A wide range says where the ratio is furthest from 1.
    bool up = spread.most->value * spread.least->value > 1;
    const Contrast *extreme = up ? spread.most : spread.least;
    double width = log(spread.most->value / spread.least->value);
    AxisSet axes = width > 0.1 ? explaining_axes(benchmark, group, extreme, width / 5) : 0;
    const char *where =
        axes ? formatted(arena, " (at %s)", view_label(arena, benchmark, extreme->c, axes)) : "";
    return formatted(arena, "%s%s to %s%s", least, up ? "" : where, most, up ? where : "");
}

// Null where there is nothing to say.
static const char *code_text(Arena *arena, const ContrastGroup *group, bool timed) {
    size_t counts[CODE_SYNCHRONIZATION + 1] = {0}, all = group->pairs.count;
    FOR_EACH (pair, group->pairs)
        counts[pair->code]++;
    size_t alike = counts[CODE_SAME] + counts[CODE_ARITHMETIC];
    if (alike == all)
        return relations[counts[CODE_SAME] == all ? CODE_SAME : CODE_ARITHMETIC];
    if (timed)
        return NULL;
    if (alike && counts[CODE_SYNCHRONIZATION])
        return formatted(arena, "different code in %zu of %zu", counts[CODE_SYNCHRONIZATION], all);
    return relations[counts[CODE_SYNCHRONIZATION] ? CODE_SYNCHRONIZATION : CODE_UNKNOWN];
}

char *contrast_summary(Arena *arena, const ViewBenchmark *benchmark, const ContrastGroup *group) {
    Strings parts = {0};
    for (ContrastKind kind = CONTRAST_RATIO; kind <= CONTRAST_DIFFERENCE; kind++) {
        Spread spread = spread_of(group, kind);
        if (spread.count)
            PUSH(arena, &parts, spread_text(arena, benchmark, group, spread));
    }
    Spread excluded = spread_of(group, CONTRAST_NO_RATIO);
    if (excluded.count && excluded.count == group->pairs.count)
        return contrast_text(arena, excluded.least);
    const char *code = code_text(arena, group, parts.count > 0);
    if (code)
        PUSH(arena, &parts, code);
    if (excluded.count)
        PUSH(arena, &parts,
             formatted(arena, "no ratio for %zu of %zu", excluded.count, group->pairs.count));
    bool unstable = false;
    FOR_EACH (pair, group->pairs)
        unstable |= pair->c->c->unstable || pair->baseline->c->unstable;
    if (unstable)
        PUSH(arena, &parts, "unstable");
    return join(arena, parts, ", ");
}
