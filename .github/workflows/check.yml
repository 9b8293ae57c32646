# Lints and tests each push. Tests on the corpus, which is not in the repository, are skipped.
name: Check

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        task: [lint, test native, test wasm, test browser]
    runs-on: ubuntu-24.04
    # The tasks install Debian's packages. Ubuntu has Chromium only as a snap.
    container: rust:1.96-bookworm
    steps:
      - uses: actions/checkout@v5
        with:
          # Lint compares the libraries with the released commit.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: cargo xtask ${{ matrix.task }}

  windows:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - run: cargo xtask windows
