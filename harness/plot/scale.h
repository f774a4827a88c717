// An axis: its range and its labelled tics.
#pragma once

#include "base/text.h"

typedef struct {
    double value;
    const char *label;
} Tic;

typedef struct {
    double low, high;
    bool log;
    LIST(Tic) tics; // ascending
} Scale;

// The extremes of some numbers. Zero has none yet.
typedef struct {
    bool any;
    double low, high;
} Extent;

void extent_add(Extent *extent, double value); // ignores NaN

// Round numbers that cover the extent and zero, in about `steps` steps.
Scale linear_scale(Arena *arena, Extent extent, unsigned steps);
// Round tics inside the extent, which is not empty.
Scale tight_scale(Arena *arena, Extent extent, unsigned steps);
// Decades, with 2 and 5 between them where they are few. The extent is positive.
Scale log_scale(Arena *arena, Extent extent);
// Factors around 1.
Scale ratio_scale(Arena *arena, Extent extent);
// Seconds since 1970, labelled in UTC.
Scale time_scale(Arena *arena, Extent extent);

// From 0 at the low end to 1 at the high end.
double scale_fraction(const Scale *scale, double value);

// Blanks the labels that would touch a neighbour on a horizontal axis `pixels` long.
void scale_thin(Scale *scale, double pixels);
double widest_tic(const Scale *scale);

// As "250", "0.5", "10k" or "2M".
const char *short_number(Arena *arena, double value);
