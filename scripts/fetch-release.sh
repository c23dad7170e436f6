#!/usr/bin/env bash
# For the GitHub action: fetch-release.sh RELEASE_URL FOLDER unpacks this runner's archive there, if its checksum holds.
# Where the release has none, it leaves the folder empty. Any other failure is one.
set -euo pipefail

name=$(tr '[:upper:]' '[:lower:]' <<<"netvet-$RUNNER_OS-$RUNNER_ARCH.tar.gz")
url=$1/$name
mkdir -p "$2"
cd "$2"
trap 'rm -f "$name" "$name.sha256"' EXIT

fetch() { curl --silent --show-error --location --retry 3 --write-out '%{http_code}' --output "${1##*/}" "$1"; }
refuse() { echo "netvet: $1" >&2; exit 2; }
sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; }

status=$(fetch "$url")
[[ $status != 404 ]] || exit 0
[[ $status == 200 ]] || refuse "cannot fetch $url: status $status"
[[ $(fetch "$url.sha256") == 200 ]] || refuse "cannot fetch the checksum of $url"
[[ $(sha256 <"$name" | cut -c1-64) == $(cut -c1-64 "$name.sha256") ]] || refuse "$url does not match its checksum"
tar -xzf "$name"
