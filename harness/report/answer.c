#include "report/answer.h"

#include "report/contrast.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CONTRASTS = 4 };

static void add_cost(Text *text, const ViewBenchmark *benchmark, bool in_ns) {
    const ViewCase *cheapest = NULL, *dearest = NULL;
    double least = INFINITY, most = -INFINITY;
    in_ns |= !all_in_cycles(benchmark);
    FOR_EACH (c, benchmark->cases) {
        const Timing *timing = in_ns ? &c->c->ns : &c->c->cycles;
        if (timing->present && timing->median < least) {
            least = timing->median;
            cheapest = c;
        }
        if (timing->present && timing->median > most) {
            most = timing->median;
            dearest = c;
        }
    }
    if (!cheapest || !dearest)
        return;
    Arena *arena = text->arena;
    const char *low = format_number(arena, least), *high = format_number(arena, most);
    const char *unit = in_ns ? "ns" : "cycles";
    AxisSet apart = differing_axes(benchmark, cheapest, dearest);
    if (same(low, high))
        text_printf(text, "%s %s%s.", low, unit,
                    benchmark->cases.count > 1 ? " in every measured case" : "");
    else if (most - least <= 0.02 * fabs(most))
        text_printf(text, "%s to %s %s.", low, high, unit);
    else
        text_printf(text, "From %s %s (%s) to %s (%s).", low, unit,
                    view_label(arena, benchmark, cheapest, apart), high,
                    view_label(arena, benchmark, dearest, apart));
}

// For a benchmark without timings.
static void add_state(Text *text, const ViewBenchmark *benchmark) {
    Index loops = {0};
    size_t ok = 0;
    FOR_EACH (c, benchmark->cases) {
        ok += c->c->status == STATUS_OK;
        if (c->c->status == STATUS_OK && c->c->code)
            index_add(text->arena, &loops, c->c->code);
    }
    const char *reason = benchmark->cases.items[0].c->reason;
    if (loops.keys.count)
        text_printf(text, "%s in %s.", format_count(text->arena, loops.keys.count, "distinct loop"),
                    format_count(text->arena, ok, "case"));
    else if (!ok && reason)
        text_printf(text, "No result: %s.", reason);
    else
        text_add(text, "Not timed.");
}

static double effect_of(const ContrastGroup *group) {
    double effect = 0;
    FOR_EACH (pair, group->pairs)
        if (pair->kind == CONTRAST_RATIO)
            effect = fmax(effect, fabs(log(pair->value)));
        else if (pair->kind == CONTRAST_UNTIMED && pair->code == CODE_SYNCHRONIZATION)
            effect = 1;
    return effect;
}

// Where there are many, each axis is represented by its value with the largest effect.
static ContrastGroups main_contrasts(Arena *arena, ContrastGroups all) {
    if (all.count <= MOST_CONTRASTS)
        return all;
    ContrastGroups kept = {0};
    double largest = 0;
    FOR_EACH (group, all) {
        double effect = effect_of(group);
        if (!kept.count || kept.items[kept.count - 1].axis != group->axis)
            PUSH(arena, &kept, *group);
        else if (effect <= largest)
            continue;
        kept.items[kept.count - 1] = *group;
        largest = effect;
    }
    return kept;
}

char *benchmark_answer(Arena *arena, const ViewBenchmark *benchmark, bool in_ns) {
    Text text = text_new(arena);
    add_cost(&text, benchmark, in_ns);
    if (!text.length)
        add_cost(&text, benchmark, false);
    if (!text.length)
        add_state(&text, benchmark);
    ContrastGroups all = benchmark_contrasts(arena, benchmark), shown = main_contrasts(arena, all);
    FOR_EACH (group, shown)
        text_printf(&text, "%s%s: %s",
                    group > shown.items       ? "; "
                    : shown.count < all.count ? " Largest effects: "
                                              : " ",
                    contrast_name(arena, benchmark, group),
                    contrast_summary(arena, benchmark, group));
    text_add(&text, shown.count ? "." : "");
    return text.chars;
}
