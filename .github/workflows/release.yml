name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, options: --compatibility manylinux2014 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, options: --compatibility manylinux2014 }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      OPTIONS: ${{ matrix.options }}
      # Static, so that one file runs on any Linux, and on Windows without a C runtime installed.
      RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Build the wheel
        run: |
          pip install "$(grep maturin .ci/requirements.txt)"
          read -ra options <<< "$OPTIONS"
          maturin build --release --target "$TARGET" --out . "${options[@]}"
      - name: Install it, and check a solution
        run: |
          pip install fairmark-*.whl
          fairmark check dedup samples/dedup/right/solution.py
      - name: Pack the binaries with their manual and completions
        run: |
          package="fairmark-$TARGET"
          python -m zipfile --extract fairmark-*.whl unpacked
          mv unpacked/*.data/scripts "$package"
          chmod +x "$package"/*
          cp README.md LICENSE-* "$package"
          "$package/fairmark" man > "$package/fairmark.1"
          for shell in bash zsh fish powershell; do
            "$package/fairmark" completions "$shell" > "$package/completions.$shell"
          done
          tar -czf "$package.tar.gz" "$package"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            fairmark-*.whl
            fairmark-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum fairmark-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes fairmark-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
