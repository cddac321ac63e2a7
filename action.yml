name: builddrift
description: Run a build and explain it when it turns red, or fail the job when its environment has drifted from a lock.

inputs:
  run:
    description: A bash script to run. When it fails, the job's summary says what changed since it last passed.
  name:
    description: With `run`, what identifies the script, so that its last green run outlasts an edit. By default, its text.
  report:
    description: With `run`, a file to write the Markdown report to when the script fails.
  build:
    description: What to check against the lock. A log that an earlier step wrote with tee, or the folder of a virtualenv or conda environment.
  lock:
    description: The lock to compare with. By default, the one that builddrift.toml names.
  policy:
    description: The policy file. By default, builddrift.toml if there is one.
  allow:
    description: How far versions may move (patch, minor or any).
  ignore:
    description: Globs over `name` or `kind/name` to leave out, one to a line.
  only:
    description: Globs over `name` or `kind/name` to check alone, one to a line.
  scope:
    description: The environment to check, in a log that holds several.
  job:
    description: The name of this job, in a lock that a matrix shares.
  allow-unverified:
    description: Set to true to pass a build that does not show all that the lock holds.
    default: "false"
  working-directory:
    description: The folder that the script runs in, and that the paths above start from.
    default: .

runs:
  using: composite
  steps:
    - name: Install builddrift, unless it is on the PATH
      shell: bash
      run: command -v builddrift > /dev/null || bash "$GITHUB_ACTION_PATH/.github/install-for-action"
    - name: Name this job's state
      id: state
      if: inputs.run != ''
      shell: bash
      env:
        DRIFT_NAME: ${{ inputs.name }}
        DRIFT_RUN: ${{ inputs.run }}
        DRIFT_FOLDER: ${{ inputs.working-directory }}
        DRIFT_MATRIX: ${{ toJSON(matrix) }}
      run: |
        job=("$GITHUB_WORKFLOW" "$GITHUB_JOB" "$DRIFT_MATRIX" "$DRIFT_FOLDER" "${DRIFT_NAME:-$DRIFT_RUN}")
        key="builddrift-$(printf '%s\n' "${job[@]}" | cksum | cut -d ' ' -f 1)"
        {
          echo "folder=$RUNNER_TEMP/$key"
          echo "any=$key-"
          # A cache is never overwritten, so each run has its own key, and restores the newest.
          echo "own=$key-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
        } >> "$GITHUB_OUTPUT"
    - name: Restore the last green run
      if: inputs.run != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.state.outputs.folder }}
        key: ${{ steps.state.outputs.own }}
        restore-keys: ${{ steps.state.outputs.any }}
    - name: Run the build
      if: inputs.run != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        DRIFT_NAME: ${{ inputs.name }}
        DRIFT_RUN: ${{ inputs.run }}
        DRIFT_REPORT: ${{ inputs.report }}
        DRIFT_STATE: ${{ steps.state.outputs.folder }}
      run: |
        report="$DRIFT_STATE.md"
        flags=("--state=$DRIFT_STATE" "--report=$report")
        if [ -n "$DRIFT_NAME" ]; then flags+=("--name=$DRIFT_NAME"); fi
        rm -f -- "$report"
        status=0
        builddrift run "${flags[@]}" -- bash -eo pipefail -c "$DRIFT_RUN" || status=$?
        # Whatever becomes of the report, the step ends as the build did.
        set +e
        if [ "$status" -ne 0 ] && [ -s "$report" ]; then
          cat -- "$report" >> "$GITHUB_STEP_SUMMARY"
          if [ -n "$DRIFT_REPORT" ]; then cp -- "$report" "$DRIFT_REPORT"; fi
        fi
        exit "$status"
    - name: Keep the state
      if: ${{ !cancelled() && steps.state.outputs.own != '' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.state.outputs.folder }}
        key: ${{ steps.state.outputs.own }}
    - name: Check for drift
      if: inputs.build != '' || inputs.run == ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the script as variables, so that none is ever read as shell.
      env:
        DRIFT_BUILD: ${{ inputs.build }}
        DRIFT_LOCK: ${{ inputs.lock }}
        DRIFT_POLICY: ${{ inputs.policy }}
        DRIFT_ALLOW: ${{ inputs.allow }}
        DRIFT_IGNORE: ${{ inputs.ignore }}
        DRIFT_ONLY: ${{ inputs.only }}
        DRIFT_SCOPE: ${{ inputs.scope }}
        DRIFT_JOB: ${{ inputs.job }}
        DRIFT_ALLOW_UNVERIFIED: ${{ inputs.allow-unverified }}
      run: |
        flags=(--format github)
        add() {
          while IFS= read -r value; do
            if [ -n "$value" ]; then flags+=("$1=$value"); fi
          done <<< "$2"
        }
        add --lock "$DRIFT_LOCK"
        add --policy "$DRIFT_POLICY"
        add --allow "$DRIFT_ALLOW"
        add --ignore "$DRIFT_IGNORE"
        add --only "$DRIFT_ONLY"
        add --scope "$DRIFT_SCOPE"
        add --job "$DRIFT_JOB"
        if [ "$DRIFT_ALLOW_UNVERIFIED" = true ]; then flags+=(--allow-unverified); fi
        builddrift check "${flags[@]}" -- "$DRIFT_BUILD"
