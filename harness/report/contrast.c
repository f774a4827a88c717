#include "report/contrast.h"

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

static Contrast contrast_of(const ViewCase *c, const ViewCase *baseline) {
    Contrast contrast = {c, baseline, CONTRAST_UNTIMED};
    if (c->c->code && baseline->c->code)
        contrast.code = same(c->c->code, baseline->c->code) ? CODE_SAME : CODE_DIFFERENT;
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

char *contrast_text(Arena *arena, const Contrast *contrast) {
    static const char *const relations[] = {"not timed", "same code", "different code"};
    Text text = text_new(arena);
    if (contrast->kind == CONTRAST_UNTIMED)
        text_add(&text, relations[contrast->code]);
    else if (contrast->kind == CONTRAST_NO_RATIO)
        text_printf(&text, "no ratio (%s)", contrast->note ? contrast->note : "not comparable");
    else
        add_value(&text, contrast);
    if (contrast->kind != CONTRAST_UNTIMED && contrast->code == CODE_SAME)
        text_add(&text, ", same code");
    return text.chars;
}

char *contrast_name(Arena *arena, const ViewBenchmark *benchmark, const ContrastGroup *group) {
    // A number, or a word such as "yes", means nothing without its axis.
    static const char *vague[] = {"yes", "no", "on", "off", "none", "all", "default"};
    Strings words = {vague, COUNT_OF(vague)};
    if (isdigit((unsigned char)*group->value) || contains_string(words, group->value) ||
        contains_string(words, group->baseline))
        return formatted(arena, "%s=%s / %s", benchmark->axes.items[group->axis].name, group->value,
                         group->baseline);
    return formatted(arena, "%s / %s", group->value, group->baseline);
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
    text_printf(&text, "%s to %s", least, most);
    if (kind == CONTRAST_DIFFERENCE) {
        text_printf(&text, " %s", spread.least->unit);
    } else if (spread.most->value > 1.05 * spread.least->value) {
        // Names the case that is furthest from 1, by what sets it apart from the other extreme.
        bool up = spread.most->value * spread.least->value > 1;
        AxisSet apart = differing_axes(benchmark, spread.least->c, spread.most->c);
        text_printf(&text, " (%s at %s)", up ? most : least,
                    view_label(arena, benchmark, (up ? spread.most : spread.least)->c,
                               apart & ~AXIS_BIT(group->axis)));
    }
    return text.chars;
}

// Null where there is nothing to say.
static const char *code_text(Arena *arena, const ContrastGroup *group, bool timed) {
    size_t counts[CODE_DIFFERENT + 1] = {0};
    FOR_EACH (pair, group->pairs)
        counts[pair->code]++;
    if (counts[CODE_SAME] == group->pairs.count)
        return "same code";
    if (counts[CODE_SAME])
        return formatted(arena, "same code in %zu of %zu", counts[CODE_SAME], group->pairs.count);
    return timed ? NULL : counts[CODE_DIFFERENT] ? "different code" : "not timed";
}

char *contrast_summary(Arena *arena, const ViewBenchmark *benchmark, const ContrastGroup *group) {
    Strings parts = {0};
    for (ContrastKind kind = CONTRAST_RATIO; kind <= CONTRAST_DIFFERENCE; kind++) {
        Spread spread = spread_of(group, kind);
        if (spread.count)
            PUSH(arena, &parts, spread_text(arena, benchmark, group, spread));
    }
    Spread excluded = spread_of(group, CONTRAST_NO_RATIO);
    if (excluded.count == group->pairs.count)
        return contrast_text(arena, excluded.least);
    const char *code = code_text(arena, group, parts.count > 0);
    if (code)
        PUSH(arena, &parts, code);
    if (excluded.count)
        PUSH(arena, &parts,
             formatted(arena, "%s for %zu of %zu", contrast_text(arena, excluded.least),
                       excluded.count, group->pairs.count));
    return join(arena, parts, ", ");
}
