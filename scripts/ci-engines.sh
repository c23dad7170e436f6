#!/usr/bin/env bash
# Lints and tests everything under the real engines. Linux only. Needs Go, Python 3, micromamba,
# openssl and iproute2 beside what `npm test` needs, and installs the rest under target/engines.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/target/engines
host=(--manifest-path tests/hosts/wapc-host/Cargo.toml)

if ! command -v ip >/dev/null && [[ $EUID == 0 ]]; then
  apt-get update -qq && apt-get install -qq -y --no-install-recommends iproute2
fi
for program in go python3 micromamba openssl ip unshare; do
  command -v "$program" >/dev/null || { echo "$0: install $program first" >&2; exit 2; }
done

[[ -x $tools/kubernetes/bin/kube-apiserver ]] ||
  micromamba create -y -q -p "$tools/kubernetes" -c conda-forge \
    kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd
[[ -x $tools/python/bin/pip ]] || python3 -m venv "$tools/python"
"$tools/python/bin/pip" install -q --disable-pip-version-check \
  -r examples/wasmtime/requirements.txt ruff==0.17.8

node scripts/build-engines.mjs --opa
node --input-type=module -e 'await (await import("./scripts/lib/browsers.mjs")).ensureChromium()'
cargo build --locked --example call
cargo build --locked "${host[@]}"
go build -C examples/wazero -o "$tools/wazero"

cargo fmt --check "${host[@]}"
cargo clippy --locked "${host[@]}" -- -D warnings
"$tools/python/bin/ruff" check --no-cache examples/wasmtime
"$tools/python/bin/ruff" format --no-cache --check examples/wasmtime
gofmt -d engines/opa examples/wazero | diff /dev/null -
go vet -C engines/opa ./...
go vet -C examples/wazero ./...
dist/opa fmt --fail --list engines/opa benches/engines
dist/opa check --strict engines/opa/policy benches/engines

# -count=1, since Go's test cache does not watch the module, which lies outside its folder.
go test -C engines/opa -count=1 .
go test -C engines/opa -count=1 -race ./host
dist/opa test --timeout 1m --fail-on-empty engines/opa/policy
node --test --test-reporter=spec tests/hosts/*.engines.mjs
for file in tests/hosts/*.e2e.mjs; do
  unshare --map-root-user --net node --test --test-reporter=spec "$file"
done
