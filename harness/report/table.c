#include "report/table.h"

#include "report/escape.h"
#include "report/values.h"

void report_print(const Report *report, bool with_sass, FILE *out) {
    Arena arena = {0};
    FOR_EACH (c, report->cases) {
        Cost cost = primary_cost(c);
        fprintf(out, "%s  %s\n", escape_terminal(&arena, c->id),
                cost.timing ? formatted(&arena, "%s %s", format_number(&arena, cost.timing->median),
                                        cost.unit)
                            : escape_terminal(&arena, c->reason ? c->reason : c->code));
    }
    FOR_EACH (code, report->code)
        for (size_t i = 0; with_sass && i < code->sass.count; i++)
            fprintf(out, "%s  %s\n", escape_terminal(&arena, code->hash),
                    escape_terminal(&arena, code->sass.items[i]));
    arena_free(&arena);
}
