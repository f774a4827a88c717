#!/bin/bash
# Usage: unit-tests.sh PROGRAM...
# Runs each cmocka program, and shows the output of those that fail. Where GPUBENCH_TEST_NO_SKIP
# is set, a skipped test is a failure.
set -u
status=0
for program; do
    if output=$("$program" 2>&1) && ! [[ ${GPUBENCH_TEST_NO_SKIP:-} && $output == *'[  SKIPPED ]'* ]]; then
        echo "ok    ${program##*/}: $(grep -c '^\[       OK \]' <<<"$output") tests"
        grep '^\[  SKIPPED \]' <<<"$output"
    else
        printf '%s\nFAIL  %s\n' "$output" "$program"
        status=1
    fi
done
exit "$status"
