// The output folder. charts/manifest.txt lists the files that plot wrote there, so that the next
// run can remove its stale charts and nothing else.
#pragma once

#include "plot/chart.h"

// Refuses a folder whose index.html is someone else's.
bool folder_check(Arena *arena, const char *out, Error *error);

// Writes and draws the site's charts, then the page.
bool folder_write(Site *site, const char *out, const char *gnuplot, const char *page, Error *error);
