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
      - name: Set up
        run: "@SETUP@"
      - name: Check
        env:
          TARGET: "@TARGET@"
        run: .fairmark/fairmark check "$TARGET" . --suite .fairmark/suite --format github
