name: netvet
description: Check a Kubernetes cluster's network addressing, and annotate the pull request
branding: { icon: share-2, color: blue }

inputs:
  args:
    description: The paths and options of `netvet check`, apart from --format, split at white space
    default: .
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
        SARIF: ${{ inputs.sarif }}
      run: |
        set -o noglob
        check() { "$RUNNER_TEMP/netvet/bin/netvet" check $ARGS "$@"; }
        # The second run gives the status.
        if [[ -n $SARIF ]]; then check --format=sarif >"$SARIF" || true; fi
        check --format=github
