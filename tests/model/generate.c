// Prints the C++ file that builds one suite's kernels for the model: `generate SUITE`. It wraps
// each kernel as gpubench does, but once, with axes that are run-time values.
#include "compile/generate.h"

#include <stdio.h>

extern const Benchmark probe_benchmark;

static void add_kernel(Text *source, const Benchmark *benchmark, const char *prefix, Text *axes) {
    Arena *arena = source->arena;
    add_hoisted_includes(source, benchmark);
    text_printf(source, "namespace %s {\n", prefix);
    add_words(source, benchmark);
    for (size_t i = 0, in_symbol = 0; i < axis_count(benchmark); i++) {
        const Axis *axis = &benchmark->axes[i];
        text_printf(source, "#define %s ", axis_macro(arena, axis));
        if (axis->at_launch) {
            text_printf(source, "(launch.axis[%zu])\n", i);
        } else {
            text_printf(source, "(+model::variant.axes[%zu])\n", in_symbol++);
            text_printf(axes, "\"%s\", ", axis->name);
        }
    }
    text_printf(source, "#include \"%s\"\n", kernel_file(arena, benchmark));
    for (size_t i = 0; i < axis_count(benchmark); i++)
        text_printf(source, "#undef %s\n", axis_macro(arena, &benchmark->axes[i]));
    Sources sources = kernel_sources(arena, benchmark);
    FOR_EACH (macro, sources.macros)
        text_printf(source, "#undef %s\n", *macro);
    text_add(source, "}\n");
}

// Kernels written on the toolkit's headers cannot be built for the host, and get the placeholder.
static void add_benchmark(Text *source, const Benchmark *benchmark) {
    Arena *arena = source->arena;
    const char *prefix = join(arena, split(arena, benchmark->name, "/"), "__");
    if (benchmark->cccl) {
        text_printf(source, "const model::Kernel %s(\"%s\");\n", prefix, prefix);
        return;
    }
    Text axes = text_new(arena);
    add_kernel(source, benchmark, prefix, &axes);
    text_printf(source, "static const char *const %s_axes[] = {%snullptr};\n", prefix, axes.chars);
    text_printf(source, "const model::Kernel %s_kernel(\"%s\", %s_axes, %s::kernel_body);\n\n",
                prefix, prefix, prefix, prefix);
}

int main(int argc, char **argv) {
    const char *name = argc == 2 ? argv[1] : "";
    Arena arena = {0};
    Text source = text_new(&arena);
    text_add(&source, "#include <device.h>\n");
    if (same(name, "probe"))
        add_benchmark(&source, &probe_benchmark);
    for (const Suite *const *suite = suites; *suite; suite++)
        if (same((*suite)->name, name))
            for (const Benchmark *const *each = (*suite)->benchmarks; *each; each++)
                add_benchmark(&source, *each);
    fputs(source.chars, stdout);
    arena_free(&arena);
    return 0;
}
