#include "base/embedded.h"

#include "base/text.h"

const char *embedded_text(const char *path) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (same(file->path, path))
            return file->text;
    return NULL;
}
