#!/bin/sh
# Prints C source that embeds the files named (see harness/base/embedded.h).
set -eu
echo '#include "base/embedded.h"'
number=0
for path; do
    number=$((number + 1))
    printf '__asm__(".section .rodata; text_%d: .incbin \\"%s\\"; .byte 0; .previous");\n' "$number" "$path"
    printf 'extern const char text_%d[] __attribute__((visibility("hidden")));\n' "$number"
done
echo 'const EmbeddedFile embedded_files[] = {'
number=0
for path; do
    number=$((number + 1))
    printf '    {"%s", text_%d},\n' "$path" "$number"
done
echo '    {0, 0}};'
