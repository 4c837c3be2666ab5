#!/usr/bin/env bash
# Written by `fairmark export markus`. List it as a script of the custom tester.
set -euo pipefail
cd "$(dirname "$0")"

# MarkUs kills this script at the test group's timeout, so it reports a little before that.
seconds=@SECONDS@

# MarkUs puts these files among the student's. Only they are read, by name and after a check.
parts=(@PARTS@)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/submission"
cat "${parts[@]}" > "$work/bundle.tar.gz"
echo "@DIGEST@  $work/bundle.tar.gz" | sha256sum --check --quiet >&2
tar -xzf "$work/bundle.tar.gz" -C "$work"
tar -c --exclude=./run_fairmark.sh "${parts[@]/#/--exclude=./}" . | tar -x -C "$work/submission"

# The parts hold the hidden cases. Another user owns them, and MarkUs keeps a second copy in its
# workspace, so it is the sandbox that hides them. Modes matter only where this runs as root.
hidden=(--hide "$PWD")
[[ $PWD != */workers/* ]] || hidden+=(--hide "${PWD%/workers/*}/scripts")
((EUID != 0)) || chmod go-rwx "${parts[@]}"

# The tester's user has no home of its own.
export FAIRMARK_CACHE=$work/cache

# The bundle brings JUnit, if its tests need that.
[ ! -d "$work/libraries" ] || export CLASSPATH="$work/libraries/*${CLASSPATH:+:$CLASSPATH}"

# The report always holds the marks so far. A case that is not finished is an error, and not a zero.
cd "$work"
left=$((seconds - SECONDS > 4 ? seconds - SECONDS - 3 : 1))
timeout --signal=KILL "$left" ./fairmark check --suite suite @TARGET@ submission "${hidden[@]}" \
    --require-isolation --seconds $((left * 3 / 4 + 1)) --report markus=report > /dev/null || true
cat report
