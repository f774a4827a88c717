#include "cli/help.h"

#include <stdio.h>

static void print_options(Arena *arena, const Command *command) {
    for (const Option *option = option_table; option->name; option++) {
        const char *argument = option->argument ? option->argument : "";
        if (command_takes(arena, command, option))
            printf("  --%-23s %s\n", formatted(arena, "%s %s", option->name, argument),
                   option->help);
    }
}

void print_help(Arena *arena, const Command *command) {
    if (command) {
        printf("Usage: gpubench %s %s [OPTION]...\n%s\n\n", command->name, command->operands,
               command->summary);
        print_options(arena, command);
        return;
    }
    puts("Usage: gpubench [COMMAND] [OPTION]...\n"
         "Measures what GPU synchronization primitives cost.\n\nCommands:");
    for (const Command *const *each = commands; *each; each++)
        printf("  %-9s %s\n", (*each)->name, (*each)->summary);
    printf("\nOptions of %s, the default command:\n", commands[0]->name);
    print_options(arena, commands[0]);
    puts("\ngpubench COMMAND --help lists another command's options.");
}
