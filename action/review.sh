#!/usr/bin/env bash
# Reviews what changed since the base: annotations on standard output, and the job's summary.
set -euo pipefail

# GitHub refuses a longer summary whole.
summary_bytes=1000000

program=${INPUT_PROGRAM:-$RUNNER_TEMP/phasescope/bin/phasescope}
if [[ -f $program ]]; then
  program=$(cd "$(dirname "$program")" && pwd)/$(basename "$program")
fi
cd "$INPUT_PATH"

has() {
  git rev-parse --quiet --verify --end-of-options "$1^{commit}" >/dev/null
}

# A clone of depth 1 hides HEAD's parents from everything but the commit's own text.
parents=$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p')
if [[ -z $INPUT_BASE && $GITHUB_REF == refs/pull/*/merge && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
  # GitHub's trial merge. Its first parent can be newer than the base that the event names.
  base=${parents%%$'\n'*}
  has "$base" || git fetch --quiet --no-tags --depth=1 origin "$base"
else
  base=${INPUT_BASE:-$EVENT_BASE}
  if [[ $base =~ ^0*$ ]]; then
    echo "::error title=Phasescope::This event has no revision to compare with. Set the input 'base'."
    exit 2
  fi
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)"
  fi
  if ! has "$base"; then
    git fetch --quiet --no-tags --end-of-options origin "${base#origin/}"
    base=$(git rev-parse FETCH_HEAD)
  fi
fi

work=$(mktemp -d "$RUNNER_TEMP/review.XXXXXX")
arguments=(diff --git="$base" --format=github --summary="$work/summary" --fail-on="$INPUT_FAIL_ON" --viewer="$INPUT_VIEWER")
if [[ -n $INPUT_RULES ]]; then
  arguments+=(--rules="$INPUT_RULES")
fi
arguments+=(--)
while read -r source; do
  source=${source%$'\r'}
  if [[ -n $source ]]; then
    arguments+=("$source")
  fi
done <<<"$INPUT_SOURCES"

status=0
"$program" "${arguments[@]}" 2>"$work/log" || status=$?

# The log quotes the pull request, in which the runner must find no command.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
cat "$work/log"
echo "::$token::"

if [[ -f $work/summary ]]; then
  head -c "$summary_bytes" "$work/summary" >>"$GITHUB_STEP_SUMMARY"
else
  echo "::error title=Phasescope::Nothing was checked. The end of this step's log says why."
fi
exit "$status"
