#include "compile/generate.h"

#include <ctype.h>

static bool is_number(const char *value) {
    uint64_t number;
    return parse_unsigned(value, &number);
}

void add_hoisted_includes(Text *source, const Benchmark *benchmark) {
    Sources sources = kernel_sources(source->arena, benchmark);
    FOR_EACH (name, sources.hoisted)
        text_printf(source, "#include <%s>\n", *name);
}

void add_words(Text *source, const Benchmark *benchmark) {
    for (size_t i = 0; i < axis_count(benchmark); i++) {
        Strings values = split(source->arena, benchmark->axes[i].values, ",");
        FOR_EACH (value, values)
            if (!is_number(*value))
                text_printf(source, "WORD(%s, %s);\n", benchmark->axes[i].name, *value);
    }
}

const char *axis_macro(Arena *arena, const Axis *axis) {
    char *macro = copy_string(arena, axis->name);
    for (char *at = macro; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return macro;
}

void add_definitions(Text *source, const Variant *variant) {
    const Benchmark *benchmark = variant->example.benchmark;
    for (size_t i = 0; i < axis_count(benchmark); i++) {
        const Axis *axis = &benchmark->axes[i];
        const char *value = variant->example.values[i];
        text_printf(source, "#define %s ", axis_macro(source->arena, axis));
        if (axis->at_launch)
            text_printf(source, "(launch.axis[%zu])\n", i);
        else if (is_number(value))
            text_printf(source, "%s\n", value);
        else
            text_printf(source, "%s_%s\n", axis->name, value);
    }
    text_printf(source, "#define UNROLL %u\n#define SYMBOL %s\n", variant->unroll, variant->symbol);
}

// No macro may outlive its variant, or a kernel's code would depend on its neighbours.
static void add_undefinitions(Text *source, const Benchmark *benchmark, const Sources *sources) {
    for (size_t i = 0; i < axis_count(benchmark); i++)
        text_printf(source, "#undef %s\n", axis_macro(source->arena, &benchmark->axes[i]));
    text_add(source, "#undef UNROLL\n#undef SYMBOL\n");
    FOR_EACH (macro, sources->macros)
        text_printf(source, "#undef %s\n", *macro);
}

// Adds the leading variants that share a benchmark, and returns how many they are.
static size_t add_benchmark(Text *source, const Variant *const *variants, size_t count,
                            size_t number) {
    const Benchmark *benchmark = variants[0]->example.benchmark;
    Sources sources = kernel_sources(source->arena, benchmark);
    add_hoisted_includes(source, benchmark);
    text_printf(source, "namespace benchmark_%zu {\n", number);
    add_words(source, benchmark);
    size_t i = 0;
    for (; i < count && variants[i]->example.benchmark == benchmark; i++) {
        text_printf(source, "\nnamespace variant_%zu {\n", i);
        add_definitions(source, variants[i]);
        text_printf(source, "#include \"%s\"\n", kernel_file(source->arena, benchmark));
        add_undefinitions(source, benchmark, &sources);
        text_add(source, "}\n");
    }
    text_add(source, "}\n\n");
    return i;
}

const char *generate_batch(Arena *arena, const Variant *const *variants, size_t count) {
    Text source = text_new(arena);
    for (size_t done = 0, number = 0; done < count; number++)
        done += add_benchmark(&source, variants + done, count - done, number);
    return source.chars;
}
