// A user's POSIX extended regular expression, matched anywhere in a string.
#pragma once

#include "base/error.h"

#include <regex.h>

typedef struct {
    bool compiled;
    regex_t regex;
} Pattern;

// A null `source` matches everything. `option` names it in the error.
bool pattern_compile(Pattern *pattern, const char *option, const char *source, Error *error);
bool pattern_matches(const Pattern *pattern, const char *string);
void pattern_free(Pattern *pattern);
