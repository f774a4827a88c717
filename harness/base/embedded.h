// The files of kernels/ and plots/ that the build puts inside the executable.
#pragma once

typedef struct {
    const char *path; // from the repository's root, as "kernels/timing.h"
    const char *text;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[]; // ends with a null path

const char *embedded_text(const char *path); // null when there is none
