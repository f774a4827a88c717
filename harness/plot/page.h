// index.html. Writing it decides which charts there are, and adds them to the site.
#pragma once

#include "plot/chart.h"

// In every page's head, and in no other file's.
#define PAGE_SIGNATURE "<meta name=\"generator\" content=\"gpubench plot\">"

const char *site_page(Site *site);

// The page's parts. Each appends HTML.
void page_machines(Site *site, Text *html);
void page_benchmark_table(Site *site, const ViewBenchmark *benchmark, bool open, Text *html);
void page_loops(Site *site, const ViewBenchmark *benchmark, Text *html);
// A machine's label behind its colour.
const char *machine_badge(const Site *site, size_t machine);
