// Where reports are.
#pragma once

#include "base/text.h"

// Expands each folder into the *.json files in it and below it, sorted by path; hidden files and
// folders are left out. Other operands stay as they are, and a file named twice is listed once.
// A folder with no report is an error.
bool report_paths(Arena *arena, Strings operands, Strings *paths, Error *error);
