#include "compile/toolchain.h"

#include <string.h>

static Strings nvrtc_options(Arena *arena, const Toolchain *toolchain, bool cccl) {
    Strings options = split(arena, "-default-device -std=c++17 -w", " ");
    PUSH(arena, &options, formatted(arena, "-arch=%s", toolchain->target.name));
    if (!cccl)
        PUSH(arena, &options, "--minimal"); // spares parsing the runtime's declarations
    Strings folders = split(arena, cccl ? toolchain->cccl.path : "", ":");
    FOR_EACH (folder, folders)
        PUSH(arena, &options, formatted(arena, "-I%s", *folder));
    return options;
}

static void add_tool(Text *key, const Tool *tool) {
    if (tool->path)
        text_printf(key, "%s %s", tool->version, tool->identity);
    text_add(key, "\n");
}

const char *toolchain_key(Arena *arena, const Toolchain *toolchain, bool cccl) {
    Text key = text_new(arena);
    add_tool(&key, &toolchain->compiler);
    add_tool(&key, &toolchain->disassembler);
    if (cccl)
        add_tool(&key, &toolchain->cccl);
    text_add(&key, join(arena, nvrtc_options(arena, toolchain, cccl), " "));
    return key.chars;
}

bool toolchain_start(Arena *arena, Toolchain *toolchain, Error *error) {
    toolchain->nvrtc = nvrtc_load(arena, toolchain->compiler.path, error);
    return toolchain->nvrtc != NULL;
}

bool toolchain_compile(Arena *arena, const Toolchain *toolchain, const Unit *unit,
                       CompilerOutput *output, Error *error) {
    NvrtcInput input = {unit->name, unit->text,
                        .options = nvrtc_options(arena, toolchain, unit->cccl)};
    FOR_EACH (file, unit->files) {
        PUSH(arena, &input.header_names, file->name);
        PUSH(arena, &input.header_texts, file->text);
    }
    return nvrtc_compile(arena, toolchain->nvrtc, &input, output, error);
}

const char *summarize_complaint(Arena *arena, const char *log) {
    enum { MOST_LINES = 3, LONGEST_LINE = 400 };
    Strings lines = split(arena, log, "\r\n"), errors = {0};
    FOR_EACH (line, lines) {
        // ptxas numbers the lines of generated PTX, and repeats itself for each unrolled copy.
        const char *from_ptxas = starts_with(*line, "ptxas") ? strstr(*line, "error   :") : NULL;
        const char *text = from_ptxas ? formatted(arena, "ptxas%s", strchr(from_ptxas, ':'))
                                      : copy_prefix(arena, *line, strnlen(*line, LONGEST_LINE));
        bool is_error = from_ptxas || strstr(*line, "error:") || strstr(*line, "error #");
        if (is_error && errors.count < MOST_LINES && !contains_string(errors, text))
            PUSH(arena, &errors, text);
    }
    if (!errors.count && lines.count)
        return lines.items[0];
    return errors.count ? join(arena, errors, "; ") : "the compiler gave no reason";
}
