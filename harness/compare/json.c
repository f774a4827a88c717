#include "compare/findings.h"
#include "compare/formats.h"
#include "compare/setting.h"
#include "report/escape.h"

#include <cjson/cJSON.h>

static cJSON *string_of(Arena *arena, const char *string) {
    return cJSON_CreateString(valid_utf8(arena, string));
}

static void add_string(Arena *arena, cJSON *object, const char *key, const char *string) {
    if (string)
        cJSON_AddItemToObjectCS(object, key, string_of(arena, string));
}

static void add_strings(Arena *arena, cJSON *object, const char *key, Strings strings) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    FOR_EACH (string, strings)
        cJSON_AddItemToArray(array, string_of(arena, *string));
}

static void add_range(cJSON *object, const char *key, Range range) {
    if (!range.passes)
        return;
    cJSON *json = cJSON_AddObjectToObject(object, key);
    cJSON_AddNumberToObject(json, "fastest", range.fastest);
    cJSON_AddNumberToObject(json, "median", range.median);
    cJSON_AddNumberToObject(json, "slowest", range.slowest);
    cJSON_AddNumberToObject(json, "passes", range.passes);
}

static cJSON *case_json(Arena *arena, const Change *change) {
    static const char *const code_names[] = {NULL, "same", "arithmetic", "synchronization"};
    cJSON *json = cJSON_CreateObject();
    add_string(arena, json, "id", change->id);
    add_string(arena, json, "verdict", verdict_names[change->verdict]);
    cJSON_AddNumberToObject(json, "ratio", change_ratio(change)); // NaN prints as null
    cJSON_AddBoolToObject(json, "fails", change->fails);
    add_string(arena, json, "reason", change->why);
    if (change->before.passes || change->after.passes)
        add_string(arena, json, "unit", unit_names[change->unit]);
    add_range(json, "before", change->before);
    add_range(json, "after", change->after);
    cJSON_AddNumberToObject(json, "nights", change->nights);
    add_string(arena, json, "code", code_names[change->code.change]);
    if (change->code.lines.count)
        add_strings(arena, json, "code_diff", change->code.lines);
    return json;
}

static cJSON *finding_json(Arena *arena, const Finding *finding) {
    cJSON *json = cJSON_CreateObject();
    add_string(arena, json, "verdict", verdict_names[finding->verdict]);
    add_string(arena, json, "title", finding->title);
    add_strings(arena, json, "differences", finding->differences);
    Strings ids = {0};
    FOR_EACH (group, finding->groups)
        FOR_EACH (change, group->changes)
            PUSH(arena, &ids, (*change)->id);
    add_strings(arena, json, "ids", ids);
    return json;
}

static void add_outcome(Arena *arena, cJSON *json, const Comparison *comparison) {
    static const char *const kind_names[] = {"timings", "code", "ratios"};
    Error outcome;
    bool passes = comparison_passes(comparison, &outcome);
    add_string(arena, json, "kind", kind_names[comparison->kind]);
    cJSON_AddBoolToObject(json, "passed", passes);
    add_string(arena, json, "reason", passes ? NULL : outcome.message);
    cJSON_AddNumberToObject(json, "threshold_percent", comparison->threshold);
    cJSON *counts = cJSON_AddObjectToObject(json, "counts");
    for (CaseVerdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        cJSON_AddNumberToObject(counts, verdict_names[verdict],
                                (double)count_verdicts(comparison, verdict));
    if (comparison->newest)
        add_strings(arena, json, "differences",
                    setting_differences(arena, &comparison->newest->setting, comparison->report));
}

// Frees `json`.
static char *printed(Arena *arena, cJSON *json) {
    char *text = cJSON_PrintUnformatted(json);
    char *copy = copy_string(arena, text);
    cJSON_free(text);
    cJSON_Delete(json);
    return copy;
}

char *comparison_json(Arena *arena, const Comparison *comparison) {
    cJSON *json = cJSON_CreateObject();
    add_outcome(arena, json, comparison);
    cJSON *array = cJSON_AddArrayToObject(json, "findings");
    Findings findings = findings_of(arena, comparison);
    FOR_EACH (finding, findings)
        cJSON_AddItemToArray(array, finding_json(arena, finding));
    // Each case is printed at once, since a tree of them all takes five times the memory.
    array = cJSON_AddArrayToObject(json, "cases");
    FOR_EACH (change, comparison->changes) {
        Arena scratch = {0};
        cJSON_AddItemToArray(array,
                             cJSON_CreateRaw(printed(&scratch, case_json(&scratch, change))));
        arena_free(&scratch);
    }
    return formatted(arena, "%s\n", printed(arena, json));
}
