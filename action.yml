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
    - id: source
      name: Identify netvet's source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "folder=$PWD" >>"$GITHUB_OUTPUT"
        node --input-type=module >>"$GITHUB_OUTPUT" -e '
          const { rustFingerprint } = await import("./scripts/lib/module.mjs");
          console.log("key=netvet", rustFingerprint());'

    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.source.outputs.folder }}/pkg/wasm
        key: ${{ steps.source.outputs.key }}

    - name: Build netvet
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/vet.mjs" --version

    # Before the check, since a job that fails saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.source.outputs.folder }}/pkg/wasm
        key: ${{ steps.source.outputs.key }}

    - name: Check
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        SARIF: ${{ inputs.sarif }}
      run: |
        set -o noglob
        check() { node "$GITHUB_ACTION_PATH/pkg/bin/netvet.cjs" check $ARGS "$@"; }
        # The second run gives the status.
        if [[ -n $SARIF ]]; then check --format=sarif >"$SARIF" || true; fi
        check --format=github
