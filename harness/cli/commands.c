#include "cli/options.h"

extern const Command list_command;

const Command *const commands[] = {
    &list_command,
    NULL,
};
