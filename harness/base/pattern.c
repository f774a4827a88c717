#include "base/pattern.h"

#include <stddef.h>

bool pattern_compile(Pattern *pattern, const char *option, const char *source, Error *error) {
    int status = source ? regcomp(&pattern->regex, source, REG_EXTENDED | REG_NOSUB) : 0;
    pattern->compiled = source && status == 0;
    if (status == 0)
        return true;
    char cause[256];
    regerror(status, &pattern->regex, cause, sizeof cause);
    return fail(error, EXIT_BAD_INPUT, "%s '%s' is not a regular expression: %s", option, source,
                cause);
}

bool pattern_matches(const Pattern *pattern, const char *string) {
    return !pattern->compiled || regexec(&pattern->regex, string, 0, NULL, 0) == 0;
}

void pattern_free(Pattern *pattern) {
    if (pattern->compiled)
        regfree(&pattern->regex);
    pattern->compiled = false;
}
