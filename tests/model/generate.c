// Prints the C++ file that builds one suite's kernels for the model: `generate SUITE`, run from the
// repository's root. It wraps each kernel as gpubench does, with axes that are run-time values.
#include "base/file.h"
#include "plan/plan.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Prints the file's `#include <...>` lines, and those of the files that it includes in quotes.
static bool hoist_includes(Arena *arena, const char *path, Error *error) {
    Bytes source;
    if (!read_file(arena, path, SIZE_MAX, &source, error))
        return false;
    const char *folder = copy_prefix(arena, path, (size_t)(strrchr(path, '/') - path));
    Strings lines = split(arena, source.data, "\n");
    FOR_EACH (line, lines) {
        if (starts_with(*line, "#include <"))
            puts(*line);
        if (!starts_with(*line, "#include \""))
            continue;
        const char *name = split(arena, *line, "\"").items[1];
        const char *beside = formatted(arena, "%s/%s", folder, name);
        if (access(beside, F_OK) != 0)
            beside = formatted(arena, "kernels/%s", name);
        if (!hoist_includes(arena, beside, error))
            return false;
    }
    return true;
}

static const char *macro_of(Arena *arena, const Axis *axis) {
    char *macro = copy_string(arena, axis->name);
    for (char *at = macro; *at; at++)
        *at = (char)toupper(*at);
    return macro;
}

static void declare_words(Arena *arena, const Axis *axis) {
    Strings values = split(arena, axis->values, ",");
    FOR_EACH (value, values) {
        uint64_t number;
        if (!parse_unsigned(*value, &number) && !strpbrk(*value, ".-:+"))
            printf("WORD(%s, %s);\n", axis->name, *value);
    }
}

static void wrap_kernel(Arena *arena, const Benchmark *benchmark) {
    const char *prefix = join(arena, split(arena, benchmark->name, "/"), "__");
    printf("\nnamespace %s {\n", prefix);
    Text names = text_new(arena);
    for (size_t i = 0, in_symbol = 0; i < axis_count(benchmark); i++) {
        const Axis *axis = &benchmark->axes[i];
        declare_words(arena, axis);
        if (axis->at_launch) {
            printf("#define %s (launch.axis[%zu])\n", macro_of(arena, axis), i);
        } else {
            printf("#define %s (+model::variant.axes[%zu])\n", macro_of(arena, axis), in_symbol++);
            text_printf(&names, "\"%s\", ", axis->name);
        }
    }
    printf("#include \"%s.cu\"\n", benchmark->name);
    for (size_t i = 0; i < axis_count(benchmark); i++)
        printf("#undef %s\n", macro_of(arena, &benchmark->axes[i]));
    printf("const char *const model_axes[] = {%snullptr};\n", names.chars);
    printf("const model::Kernel model_kernel(\"%s\", model_axes, kernel_body);\n}\n", prefix);
}

static bool wrap_suite(Arena *arena, const Suite *suite, Error *error) {
    for (const Benchmark *const *each = suite->benchmarks; *each; each++)
        if (!hoist_includes(arena, formatted(arena, "kernels/%s.cu", (*each)->name), error))
            return false;
    for (const Benchmark *const *each = suite->benchmarks; *each; each++)
        wrap_kernel(arena, *each);
    return true;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Error error = {0};
    bool ok = true;
    for (const Suite *const *suite = suites; *suite; suite++)
        if (argc == 2 && same((*suite)->name, argv[1]))
            ok = wrap_suite(&arena, *suite, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    arena_free(&arena);
    return !ok;
}
