name: builddrift check
description: Fail the job when a build's environment has drifted from its lock, and say what to pin.

inputs:
  build:
    description: A log that an earlier step wrote with tee, or the folder of a virtualenv or conda environment.
    required: true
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
    description: The folder that the paths above start from.
    default: .

runs:
  using: composite
  steps:
    - name: Build builddrift, unless it is on the PATH
      shell: bash
      run: |
        if ! command -v builddrift > /dev/null; then
          # From its own folder, so that the project's Rust settings do not apply.
          cd "$GITHUB_ACTION_PATH"
          cargo install --locked --path . --root "$RUNNER_TEMP/builddrift"
          echo "$RUNNER_TEMP/builddrift/bin" >> "$GITHUB_PATH"
        fi
    - name: Check for drift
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
