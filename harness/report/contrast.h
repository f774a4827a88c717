// Contrasts: what a case costs beside the one that differs only in having an axis's baseline.
#pragma once

#include "report/loop.h"
#include "report/values.h"
#include "report/view.h"

typedef enum {
    CONTRAST_RATIO,
    CONTRAST_DIFFERENCE, // one of the costs is too small for a ratio
    CONTRAST_NO_RATIO,   // the compiler changed what one of the cases does; see `note`
    CONTRAST_UNTIMED,    // an inspect report: only `code` is known
} ContrastKind;

typedef struct {
    const ViewCase *c, *baseline;
    ContrastKind kind;
    double value;     // of the medians
    double low, high; // the range that the two cases' passes allow
    const char *unit; // of a difference
    CodeChange code;  // CODE_SAME only for equal hashes
    const char *note;
} Contrast;

typedef LIST(Contrast) Contrasts;

// Every contrast of one value with its axis's baseline.
typedef struct {
    size_t axis;
    const char *value, *baseline;
    Contrasts pairs; // never empty; both cases of each are ok
} ContrastGroup;

typedef LIST(ContrastGroup) ContrastGroups;

// By axis, then by value.
ContrastGroups benchmark_contrasts(Arena *arena, const ViewBenchmark *benchmark);

// As "1.00, same code", "1.52 (1.51 to 1.53)" or "+0.03 cycles".
char *contrast_text(Arena *arena, const Contrast *contrast);

// As "generic / shared".
char *contrast_name(Arena *arena, const ViewBenchmark *benchmark, const ContrastGroup *group);

// All of a group's pairs in a phrase, as "1.00, same code" or "1.00 to 1.52 (at threads=1024)".
char *contrast_summary(Arena *arena, const ViewBenchmark *benchmark, const ContrastGroup *group);
