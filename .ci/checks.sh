# What the platform checks share. Each sources this from the repository's root.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT

# expect STATUS WORDS COMMAND...: the command must exit with that status, and print those words.
expect() {
  local status=0
  "${@:3}" < /dev/null 2>&1 | cat > "$work/said" || status=${PIPESTATUS[0]}
  if [ "$status" != "$1" ] || ! grep -qF -- "$2" "$work/said"; then
    cat "$work/said"
    echo "FAILED: \`${*:3}\` exited with $status; expected $1 and \"$2\""
    exit 1
  fi
  echo "ok: ${*:3}"
}
