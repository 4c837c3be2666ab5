# Written by `fairmark export github`. It runs the public cases on every push.
name: Fairmark

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Only the files that were exported are used, and only if they are unchanged.
      - name: Check
        env:
          TARGET: "@TARGET@"
          SETUP: "@SETUP@"
        run: |
          set -e
          grader=$(mktemp -d)
          (
            cd .fairmark
            echo "@DIGEST@  SHA256SUMS" | sha256sum --check --quiet
            sha256sum --check --quiet SHA256SUMS
            cut -c 67- SHA256SUMS | xargs -d '\n' cp --parents -t "$grader" --
            cd "$grader"
            chmod +x fairmark
            sh -ec "$SETUP"
          )
          "$grader/fairmark" check "$TARGET" . --suite "$grader/suite" --format github
