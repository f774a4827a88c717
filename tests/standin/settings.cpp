#include "standin.h"

#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <regex.h>
#include <unistd.h>

namespace standin {
namespace {

const char *variable(const char *name) {
    return getenv((std::string("STANDIN_") + name).c_str());
}

} // namespace

double setting(const char *name, double otherwise) {
    const char *value = variable(name);
    return value ? strtod(value, nullptr) : otherwise;
}

bool setting_matches(const char *name, const std::string &launch) {
    const char *source = variable(name);
    if (!source)
        return false;
    regex_t regex;
    if (regcomp(&regex, source, REG_EXTENDED | REG_NOSUB) != 0) {
        fprintf(stderr, "stand-in: STANDIN_%s is not a regular expression\n", name);
        abort();
    }
    const bool matches = regexec(&regex, launch.c_str(), 0, nullptr, 0) == 0;
    regfree(&regex);
    return matches;
}

void vanish() {
    if (const char *path = variable("VANISHED_FILE"))
        close(creat(path, 0600));
    make_sticky(CUDA_ERROR_UNKNOWN);
}

bool has_vanished() {
    const char *path = variable("VANISHED_FILE");
    return path && access(path, F_OK) == 0;
}

} // namespace standin
