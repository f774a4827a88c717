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

// A quoted name is looked for beside the file that includes it, and then from the root.
static const char *add_quoted(Arena *arena, Sources *sources, SourceFile from, const char *name) {
    const char *folder = folder_of(arena, from.name), *rest = name;
    for (; starts_with(rest, "../"); rest += strlen("../"))
        folder = folder_of(arena, folder);
    const char *beside = same(folder, ".") ? rest : formatted(arena, "%s/%s", folder, rest);
    if (add_file(arena, sources, beside, from.repeated))
        return beside;
    add_file(arena, sources, name, from.repeated);
    return name;
}

// Returns the file's text with each quoted include spelled from the root, since NVRTC finds a
// header in memory only by its whole name.
static const char *scan(Arena *arena, Sources *sources, SourceFile file) {
    Text text = text_new(arena);
    const char *copied = file.text;
    for (const char *line = file.text; *line; line += *line == '\n') {
        const char *included = directive(line, "include"), *defined = directive(line, "define");
        if (included && (*included == '<' || *included == '"')) {
            size_t length = strcspn(included + 1, ">\"\n");
            const char *name = copy_prefix(arena, included + 1, length);
            if (*included == '"') {
                text_add_bytes(&text, copied, (size_t)(included + 1 - copied));
                text_add(&text, add_quoted(arena, sources, file, name));
                copied = included + 1 + length;
            } else {
                add_file(arena, sources, name, false);
                if (file.repeated)
                    add_once(arena, &sources->hoisted, name);
            }
        }
        if (defined && file.repeated)
            add_once(arena, &sources->macros,
                     copy_prefix(arena, defined, strcspn(defined, "( \t\r\n\\/")));
        line = strchrnul(line, '\n');
    }
    text_add(&text, copied);
    return text.chars;
}

Sources kernel_sources(Arena *arena, const Benchmark *benchmark) {
    Sources sources = {0};
    add_file(arena, &sources, kernel_file(arena, benchmark), true);
    for (size_t i = 0; i < sources.files.count; i++) {
        const char *text = scan(arena, &sources, sources.files.items[i]); // may move the items
        sources.files.items[i].text = text;
    }
    return sources;
}

const char *sources_digest(Arena *arena, const Sources *sources) {
    Text all = text_new(arena);
    FOR_EACH (file, sources->files)
        text_printf(&all, "%s %s\n", file->name, digest_text(arena, file->text));
    return digest_text(arena, all.chars);
}
