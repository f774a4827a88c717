// From a kernel's symbol to its body and axis values.
#include <timing.h>

#include <cstdlib>
#include <string>

namespace model {
namespace {

const Kernel *kernels;

u32 value_code(const std::string &value) {
    if (value.find_first_not_of("0123456789") == std::string::npos)
        return u32(strtoul(value.c_str(), nullptr, 10));
    return word_code(value.c_str());
}

// Takes "__name_value" off the end of `rest`.
bool take_last(std::string &rest, const char *name, u32 &value) {
    const std::string marker = std::string("__") + name + "_";
    const size_t at = rest.rfind(marker);
    if (at == std::string::npos)
        return false;
    value = value_code(rest.substr(at + marker.size()));
    rest.resize(at);
    return true;
}

bool spells(std::string rest, const Kernel &kernel, Variant &found) {
    size_t axis = 0;
    while (kernel.axes[axis])
        axis++;
    bool matches = rest.rfind(kernel.prefix, 0) == 0 && take_last(rest, "unroll", found.unroll);
    while (matches && axis--)
        matches = take_last(rest, kernel.axes[axis], found.axes[axis]);
    return matches && rest == kernel.prefix;
}

void placeholder(const Launch launch) {
    const Timer timer = start_timer();
    TIMED_LOOP (step)
        operation();
    stop_timer(launch, timer);
    CHECK(true);
}

} // namespace

Kernel::Kernel(const char *name, const char *const *names, void (*function)(Launch))
    : prefix(name), axes(names), body(function), next(kernels) {
    kernels = this;
}

Variant find_variant(const char *symbol) {
    for (const Kernel *kernel = kernels; kernel; kernel = kernel->next) {
        if (!kernel->body && std::string(symbol).rfind(std::string(kernel->prefix) + "__", 0) == 0)
            return placeholder_variant(symbol);
        if (Variant found = {kernel->body}; kernel->body && spells(symbol, *kernel, found))
            return found;
    }
    return {};
}

Variant placeholder_variant(const char *symbol) {
    Variant found = {placeholder, {}, 1};
    std::string rest = symbol;
    take_last(rest, "unroll", found.unroll);
    return found;
}

} // namespace model
