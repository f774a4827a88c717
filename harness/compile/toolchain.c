#include "compile/toolchain.h"

#include "base/process.h"
#include "compile/llvm.h"

#include <string.h>

#define STANDARD_INPUT "/proc/self/fd/0"
#define GENERATED_PTX "application ptx input" // as NVRTC calls it

bool toolchain_find(Arena *arena, Toolchain *toolchain, const char *chosen, int driver_cuda,
                    Error *error) {
    const Target *target = &toolchain->target;
    Tool *compiler = &toolchain->compiler, *assembler = &toolchain->assembler;
    if (toolchain->route == BY_NOTHING)
        return true;
    if (toolchain->route == BY_NVRTC)
        return find_nvrtc_for(arena, chosen, driver_cuda, target, compiler, error);
    if (!target->amd && !(find_ptxas(arena, driver_cuda, assembler, error) &&
                          check_target(arena, "ptxas", assembler, target, error)))
        return false;
    if (toolchain->route == BY_CLANG)
        return find_clang(arena, chosen, target, assembler->ptx, compiler, error);
    if (toolchain->route == BY_LLC)
        return find_llc(arena, chosen, target, assembler->ptx, compiler, error);
    *compiler = *assembler;
    return true;
}

const char *route_name(Route route) {
    static const char *const names[] = {"nvrtc", "clang", "llc", "ptxas", "cubin"};
    return names[route];
}

bool toolchain_is_cacheable(const Toolchain *toolchain) {
    return toolchain->route == BY_NVRTC;
}

static Strings nvrtc_options(Arena *arena, const Toolchain *toolchain, bool cccl) {
    // 47 is a macro's redefinition, by which a kernel would silently override an axis.
    Strings options = split(arena, "-default-device -std=c++17 -w --diag-error=47", " ");
    PUSH(arena, &options, formatted(arena, "-arch=%s", toolchain->target.name));
    if (!cccl)
        PUSH(arena, &options, "--minimal"); // spares parsing the runtime's declarations
    Strings folders = split(arena, cccl && toolchain->cccl.path ? toolchain->cccl.path : "", ":");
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
    if (toolchain->route != BY_NVRTC)
        return true;
    toolchain->nvrtc = nvrtc_load(arena, toolchain->compiler.path, error);
    return toolchain->nvrtc != NULL;
}

bool toolchain_compile(Arena *arena, const Toolchain *toolchain, const Unit *unit,
                       CompilerOutput *output, Error *error) {
    if (toolchain->route == BY_CLANG)
        return clang_compile(arena, toolchain, unit, output, error) &&
               (output->complaint ||
                toolchain_assemble(arena, toolchain, NULL, false, output, error));
    NvrtcInput input = {unit->name, unit->text,
                        .options = nvrtc_options(arena, toolchain, unit->cccl)};
    FOR_EACH (file, unit->files) {
        PUSH(arena, &input.header_names, file->name);
        PUSH(arena, &input.header_texts, file->text);
    }
    return nvrtc_compile(arena, toolchain->nvrtc, &input, output, error);
}

bool run_compiler(Arena *arena, const char *const *argv, Bytes input, const char *name,
                  Bytes *output, const char **complaint, Error *error) {
    ProcessResult result;
    if (!process_run(arena, argv, NULL, input, &result, error))
        return false;
    *complaint = NULL;
    if (result.status == 0 && result.out.size) {
        *output = result.out;
        return true;
    }
    const char *log = replaced(arena, result.err.data, STANDARD_INPUT, name);
    log = replaced(arena, log, "<stdin>", name);
    // A log that names no error is summed up by its first line.
    if (result.status > 128)
        *complaint = formatted(arena, "it crashed with signal %d\n%s", result.status - 128, log);
    else
        *complaint = formatted(arena, "%s\n%s ended with status %d and no code", log, argv[0],
                               result.status);
    return true;
}

bool toolchain_assemble(Arena *arena, const Toolchain *toolchain, const char *path,
                        bool relocatable, CompilerOutput *output, Error *error) {
    const char *argv[] = {toolchain->assembler.path,
                          formatted(arena, "--gpu-name=%s", toolchain->target.name),
                          "--output-file=/proc/self/fd/1",
                          STANDARD_INPUT,
                          relocatable ? "--compile-only" : NULL,
                          NULL};
    return run_compiler(arena, argv, output->ptx, path ? path : GENERATED_PTX, &output->cubin,
                        &output->complaint, error);
}

// A line of generated PTX means nothing to the reader, and each unrolled copy has its own.
static const char *without_position(Arena *arena, const char *line) {
    const char *end = starts_with(line, "ptxas " GENERATED_PTX) ? strstr(line, "; ") : NULL;
    return end ? formatted(arena, "ptxas %s", end + strlen("; ")) : line;
}

const char *summarize_complaint(Arena *arena, const char *log) {
    enum { MOST_LINES = 3, LONGEST_LINE = 600 };
    Strings lines = split(arena, log, "\r\n"), errors = {0};
    for (size_t i = 0; i < lines.count && errors.count < MOST_LINES; i++) {
        const char *line =
            copy_prefix(arena, lines.items[i], strnlen(lines.items[i], LONGEST_LINE));
        const char *text = replaced(arena, without_position(arena, line), "   :", ":");
        bool is_error = strcasestr(text, "error:") || strstr(text, "error #") ||
                        (!errors.count && strstr(text, "fatal:"));
        if (is_error && !contains_string(errors, text))
            PUSH(arena, &errors, text);
    }
    if (!errors.count && lines.count)
        return copy_prefix(arena, lines.items[0], strnlen(lines.items[0], LONGEST_LINE));
    return errors.count ? join(arena, errors, "; ") : "the compiler gave no reason";
}
