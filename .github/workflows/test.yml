name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the strongest sandbox, which Ubuntu keeps from ordinary users
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # Most integration tests need Linux's sandbox. These are the parts that a student's laptop uses.
  laptop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: cargo test --locked --lib --bins
      - run: cargo install --locked --path .
      - run: fairmark doctor
      - name: A right program passes, in a path with spaces
        run: |
          mkdir "$RUNNER_TEMP/my work"
          cp samples/dedup/right/solution.py "$RUNNER_TEMP/my work/a5p2v1.py"
          cp samples/ttt4b/right/solution.c "$RUNNER_TEMP/my work/ttt4b.c"
          cd "$RUNNER_TEMP/my work"
          fairmark check dedup
          fairmark check ttt4b
      - name: A wrong program fails
        run: |
          status=0
          fairmark check bday samples/bday/wrong/formula.c || status=$?
          test "$status" -eq 1
