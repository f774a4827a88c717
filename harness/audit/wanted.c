#include "audit/wanted.h"

#include <string.h>

static const char *next_word(const char *text) {
    text += strcspn(text, " ");
    return text + strspn(text, " ");
}

bool is_wanted(Arena *arena, const Wanted *wanted, const char *line) {
    const char *first_end = line + strcspn(line, " ");
    const char *unlabelled = first_end > line && first_end[-1] == ':' ? next_word(line) : line;
    const char *opcode = *unlabelled == '@' ? next_word(unlabelled) : unlabelled;
    return pattern_matches(&wanted->pattern, unlabelled) ||
           pattern_matches(&wanted->pattern, opcode) ||
           pattern_matches(&wanted->pattern, copy_prefix(arena, opcode, strcspn(opcode, " ")));
}

Audit audit_code(Arena *arena, ReportCode code, const Wanted *wanted) {
    enum { OPCODES_IN_REASON = 16 };
    bool found = !wanted->source;
    FOR_EACH (line, code.sass)
        found = found || is_wanted(arena, wanted, *line);
    if (found)
        return (Audit){.status = AUDIT_PASSED, .code = code};
    Text reason = text_new(arena);
    text_printf(&reason, "expected an instruction that matches '%s', found none; the code holds",
                wanted->source);
    for (size_t i = 0; i < code.opcodes.count && i < OPCODES_IN_REASON; i++)
        text_printf(&reason, "%s %u %s", i ? "," : "", code.opcodes.items[i].count,
                    code.opcodes.items[i].opcode);
    if (code.opcodes.count > OPCODES_IN_REASON)
        text_add(&reason, " and others");
    return (Audit){.status = AUDIT_FAILED, .reason = reason.chars, .code = code};
}
