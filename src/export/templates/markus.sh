#!/usr/bin/env bash
# Written by `fairmark export markus`. List it as a script of the custom tester.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# MarkUs puts these files among the student's, and may drop the binary's mode.
bundle=$(dirname "$0")/fairmark-bundle
install -m 755 "$bundle/fairmark" "$work/fairmark"
mkdir "$work/submission"
tar -c --exclude=./fairmark-bundle . | tar -x -C "$work/submission"

# Exit status 1 is a submission that failed a case.
"$work/fairmark" check --suite "$bundle/suite" @TARGET@ "$work/submission" \
    --require-isolation --format markus || [ $? -eq 1 ]
