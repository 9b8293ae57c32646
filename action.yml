name: Phasescope
description: Shows what a pull request's SQL changes for players, and fails on the faults that it adds

inputs:
  sources:
    description: What to load, one on each line, from `path`. A facts file inside a folder is found by itself
    default: "."
  path:
    description: The folder that the repository was checked out to
    default: "."
  base:
    description: The revision to compare with. By default, the one that the pull request or the push starts from
    default: ""
  rules:
    description: The server to imitate. By default, the one that the tables suggest
    default: ""
  fail-on:
    description: "`error`, or `warning` to fail on new warnings too"
    default: error
  viewer:
    description: The address of the viewer that the summary links to
    default: http://127.0.0.1:8080/
  program:
    description: A `phasescope` program to run, in place of building one
    default: ""

runs:
  using: composite
  steps:
    - name: Name this version
      id: version
      if: inputs.program == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/version.sh"

    - name: Restore the program
      id: cache
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/phasescope/bin
        key: phasescope-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.hash }}

    - name: Build the program
      if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    # Before the review, since a job that fails saves nothing at its end.
    - name: Keep the program
      if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/phasescope/bin
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Review the change
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/review.sh"
      env:
        INPUT_SOURCES: ${{ inputs.sources }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_RULES: ${{ inputs.rules }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_VIEWER: ${{ inputs.viewer }}
        INPUT_PROGRAM: ${{ inputs.program }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
