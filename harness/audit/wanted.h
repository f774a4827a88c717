// --expect: an instruction that a user's timed code must contain.
#pragma once

#include "audit/audit.h"
#include "base/pattern.h"

struct Wanted {
    const char *source; // null when nothing is expected
    Pattern pattern;
};

// `line` is one of ReportCode.sass. It may match as a whole, from its opcode on, or by its opcode.
bool is_wanted(Arena *arena, const Wanted *wanted, const char *line);

// Holds code that has no timed loop and no descriptor to --expect alone.
Audit audit_code(Arena *arena, ReportCode code, const Wanted *wanted);
