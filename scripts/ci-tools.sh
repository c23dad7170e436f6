#!/usr/bin/env bash
# Runs the package under the real bundlers, editors and hooks. Linux only. Needs micromamba beside
# what `npm test` needs, and installs the rest. With test files as arguments, it runs only those.
set -euo pipefail
cd "$(dirname "$0")/.."

command -v micromamba >/dev/null || { echo "$0: install micromamba first" >&2; exit 2; }
[[ -x target/tools/bin/nvim ]] ||
  micromamba create -y -q -p "$PWD/target/tools" -c conda-forge \
    nvim=0.12.2 helix=25.07.1 pre-commit=4.7.0
node --input-type=module -e 'await (await import("./scripts/lib/browsers.mjs")).ensureChromium()'

# netvet goes in as a user gets it: packed, and not linked.
tarball=$PWD/target/$(npm pack --silent --pack-destination target)
install() { npm install --no-save --ignore-scripts --no-audit --no-fund --prefix "$@"; }
install tests/tools "$tarball"
install examples/headlamp "$tarball"
install editors/vscode

(($#)) || set -- tests/tools/*.test.mjs
node --test --test-concurrency=2 --test-reporter=spec "$@"
