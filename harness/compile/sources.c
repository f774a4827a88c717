#include "compile/sources.h"

#include "base/embedded.h"
#include "compile/cache.h"

#include <string.h>

const char *kernel_file(Arena *arena, const Benchmark *benchmark) {
    return formatted(arena, "%s.cu", benchmark->name);
}

// What follows `#name` when the line is that directive, else null.
static const char *directive(const char *line, const char *name) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (!starts_with(line, name))
        return NULL;
    line += strlen(name);
    return line + strspn(line, " \t");
}

static void add_once(Arena *arena, Strings *strings, const char *string) {
    if (!contains_string(*strings, string))
        PUSH(arena, strings, string);
}

// False when no such file is embedded.
static bool add_file(Arena *arena, Sources *sources, const char *name, bool repeated) {
    FOR_EACH (file, sources->files)
        if (same(file->name, name))
            return true;
    const char *text = embedded_text(formatted(arena, "kernels/%s", name));
    if (text)
        PUSH(arena, &sources->files, (SourceFile){name, text, repeated});
    return text != NULL;
}

static void follow_include(Arena *arena, Sources *sources, SourceFile from, const char *operand) {
    if (*operand != '<' && *operand != '"')
        return;
    const char *name = copy_prefix(arena, operand + 1, strcspn(operand + 1, ">\"\n"));
    if (*operand == '<') {
        if (from.repeated)
            add_once(arena, &sources->hoisted, name);
        add_file(arena, sources, name, false);
    } else if (!add_file(arena, sources,
                         formatted(arena, "%s/%s", folder_of(arena, from.name), name),
                         from.repeated)) {
        add_file(arena, sources, name, from.repeated);
    }
}

static void scan(Arena *arena, Sources *sources, SourceFile file) {
    for (const char *line = file.text; *line; line += *line == '\n') {
        const char *included = directive(line, "include"), *defined = directive(line, "define");
        if (included)
            follow_include(arena, sources, file, included);
        if (defined && file.repeated)
            add_once(arena, &sources->macros,
                     copy_prefix(arena, defined, strcspn(defined, "( \t\r\n\\/")));
        line = strchrnul(line, '\n');
    }
}

Sources kernel_sources(Arena *arena, const Benchmark *benchmark) {
    Sources sources = {0};
    add_file(arena, &sources, kernel_file(arena, benchmark), true);
    for (size_t i = 0; i < sources.files.count; i++)
        scan(arena, &sources, sources.files.items[i]);
    return sources;
}

const char *sources_digest(Arena *arena, const Sources *sources) {
    Text all = text_new(arena);
    FOR_EACH (file, sources->files)
        text_printf(&all, "%s %s\n", file->name, digest_text(arena, file->text));
    return digest_text(arena, all.chars);
}
