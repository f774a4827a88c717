#pragma once

#include "cli/options.h"

// `nightly --accept`, given the history's files. Needs no GPU and no compiler.
bool accept_regressions(Arena *arena, const Options *options, Strings files, Error *error);
