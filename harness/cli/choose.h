// From the options to a target and its tools.
#pragma once

#include "cli/prepare.h"

// Refuses options that contradict each other or the file of --kernel, which may be null.
bool check_tool_options(const Options *options, const OwnFile *own, Error *error);

// Also skips the cases that need headers which the toolchain lacks.
bool choose_toolchain(Arena *arena, Purpose purpose, Prepared *prepared, Toolchain *toolchain,
                      Error *error);
