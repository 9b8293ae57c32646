#!/usr/bin/env bash
# Builds the program, with an empty page in place of the viewer, which a check never serves.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

home=$RUNNER_TEMP/phasescope
mkdir -p "$home/site"
: >"$home/site/index.html"
PHASESCOPE_WEB_DIST=$home/site cargo install --locked --path crates/cli --root "$home" --target-dir "$home/target"
