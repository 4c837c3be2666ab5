#!/usr/bin/env bash
# Written by `fairmark export gradescope`. Gradescope runs it once, to build the image.
set -euo pipefail
cd "${AUTOGRADER_DIR:-/autograder}/source"

# A linter is installed for the whole image, which newer systems allow only with this.
export PIP_BREAK_SYSTEM_PACKAGES=1

install_packages() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

# need PROGRAM PACKAGE...
need() {
    command -v "$1" >/dev/null || install_packages "${@:2}"
}

# has PROGRAM VERSION: whether it is installed, in that major version or a later one.
has() {
    local found
    found=$("$1" --version 2>/dev/null | grep -oE '[0-9]+' | sed -n 1p) && ((found >= $2))
}

# need_jdk VERSION: the first long-term release from that version on, or else the newest there is.
need_jdk() {
    local release later=() earlier=()
    for release in 11 17 21 25; do
        if ((release >= $1)); then later+=("$release"); else earlier=("$release" "${earlier[@]}"); fi
    done
    has javac "$1" && return
    for release in "${later[@]}" "${earlier[@]}"; do
        install_packages "openjdk-$release-jdk-headless" && break
    done
    has javac "$1" || echo "warning: this image has no JDK $1, so work that needs it will get no mark" >&2
}

# need_node VERSION: Ubuntu 22.04 has Node 12, so this is the Node project's own build.
need_node() {
    has node "$1" && return
    need curl curl ca-certificates
    local releases=${NODE_MIRROR:-https://nodejs.org/dist}/latest-v$1.x sum
    sum=$(curl -fsSL "$releases/SHASUMS256.txt" | grep 'linux-x64\.tar\.gz$')
    curl -fsSLO "$releases/${sum##* }"
    sha256sum --check <<<"$sum"
    tar -xzf "${sum##* }" -C /usr/local --strip-components=1 --no-same-owner
    rm "${sum##* }"
    hash -r
}

@INSTALL@

# Submissions run as another user, who is kept out of this folder.
if [ -d libraries ]; then
    cp -R libraries ..
    chmod -R a+rX ../libraries
fi
export CLASSPATH="${PWD%/*}/libraries/*"

# A bundle that cannot work fails here, and not on a student's submission.
chmod +x fairmark
./fairmark list --suite suite
for solution in trial/work/*/; do
    [ -d "$solution" ] || continue
    name=$(basename "$solution")
    if ! { ./fairmark record "$name" --accept --suite trial && ./fairmark check "$name" "$solution" --suite trial; }; then
        echo "error: a small right program fails in this image (the trial \`$name\`), so students' work would too" >&2
        exit 1
    fi
done
