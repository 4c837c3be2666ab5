#!/usr/bin/env bash
# Written by `fairmark export gradescope`. Gradescope runs it once, to build the image.
set -euo pipefail
cd "${AUTOGRADER_DIR:-/autograder}/source"

# A linter is installed for the whole image, which newer systems allow only with this.
export PIP_BREAK_SYSTEM_PACKAGES=1

# need PROGRAM PACKAGE...
need() {
    command -v "$1" >/dev/null && return
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${@:2}"
}

@INSTALL@

# A bundle that cannot work fails here, and not on a student's submission.
chmod +x fairmark
./fairmark list --suite suite
