#!/usr/bin/env bash
# Names the program by its sources, since a tag or a branch of this Action can move.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

hash=$(find Cargo.lock Cargo.toml crates serverdata -type f | LC_ALL=C sort |
  git hash-object --no-filters --stdin-paths | git hash-object --stdin)
echo "hash=$hash" >>"$GITHUB_OUTPUT"
