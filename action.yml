name: netvet
description: Check a Kubernetes cluster's network addressing, and annotate the pull request
branding: { icon: share-2, color: blue }

inputs:
  args:
    description: The paths and options of `netvet check`, apart from --format, split at white space
    default: .
  base:
    description: The branch to compare with, so that only what a change brings is reported. Empty checks all
    default: ${{ github.base_ref }}
  sarif:
    description: A file to write a SARIF log to as well, for code scanning
    default: ""

runs:
  using: composite
  steps:
    - id: release
      name: Fetch netvet's release
      shell: bash
      env:
        RELEASE: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ github.action_ref }}
        FOLDER: ${{ runner.temp }}/netvet/bin
      run: |
        rm -rf "$FOLDER"
        bash "$GITHUB_ACTION_PATH/scripts/fetch-release.sh" "$RELEASE" "$FOLDER"
        if [[ -z $(ls "$FOLDER") ]]; then
          cd "$GITHUB_ACTION_PATH"
          source=$(find Cargo.* crates src -type f | sort | xargs git hash-object | git hash-object --stdin)
          echo "build=netvet-$RUNNER_OS-$RUNNER_ARCH-$source" >>"$GITHUB_OUTPUT"
        fi

    - id: cache
      if: steps.release.outputs.build
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/netvet/bin
        key: ${{ steps.release.outputs.build }}

    - id: build
      name: Build netvet, since this version has no release
      if: steps.release.outputs.build && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --no-track --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/netvet"

    # Before the check, since a job that fails saves nothing at its end.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/netvet/bin
        key: ${{ steps.release.outputs.build }}

    - id: check
      name: Check
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
        SARIF: ${{ inputs.sarif }}
      run: |
        set -o noglob
        if [[ -n $BASE ]]; then
          # A checkout has one commit, unless it was asked for more.
          if ! git merge-base "origin/$BASE" HEAD &>/dev/null; then
            whole=$([[ $(git rev-parse --is-shallow-repository) == false ]] || echo --unshallow)
            git fetch --quiet --no-tags $whole origin "+refs/heads/$BASE:refs/remotes/origin/$BASE" "$(git rev-parse HEAD)"
          fi
          [[ $ARGS == *--old* ]] || ARGS="--base=origin/$BASE $ARGS"
        fi
        check() { "$RUNNER_TEMP/netvet/bin/netvet" check $ARGS "$@"; }
        # The second run gives the status.
        if [[ -n $SARIF ]]; then check --format=sarif >"$SARIF" || true; fi
        check --format=github
