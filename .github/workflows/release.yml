# Builds the archives for Windows, macOS and Linux, and attaches them to a draft release for a tag.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: windows-latest
          - os: macos-latest
          # In an older Debian, so that the program runs with older C libraries too.
          - os: ubuntu-24.04
            container: rust:1-bookworm
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - name: Install Node.js, with which the site is split
        if: runner.os == 'Linux'
        uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable && rustup default stable
      - name: Test the server on this system
        run: cargo test --locked --package phasescope-server -- --skip database
      - run: cargo xtask dist
      - name: Serve the viewer from another folder
        run: |
          cp target/dist/phasescope-*/phasescope* "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          ./phasescope serve --listen 8080 &
          curl --fail --silent --retry 20 --retry-connrefused --retry-delay 1 http://127.0.0.1:8080/ | grep phasescope-server
          kill $!
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: |
            target/dist/*.zip
            target/dist/*.tar.gz
            ${{ runner.os != 'Linux' && '!target/dist/*-site.*' || '' }}

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
