#!/usr/bin/env bash
# The steps of the release workflow that need no network, so that tests can run them.
#
#     release.sh plan          refuse a version that is already released
#     release.sh address       write this repository's address into Cargo.toml, for `skillwire init` and cargo-binstall
#     release.sh pack TARGET   put the binary that was built for TARGET in an archive under target/dist
#     release.sh record        commit the address and the checksums of target/dist, and tag that commit
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=action/manifest.sh
source action/manifest.sh
tag=v$(package_field version)

fail() {
  echo "::error title=Release::$1"
  exit 1
}

plan() {
  if git rev-parse --quiet --verify "refs/tags/$tag" >/dev/null; then
    fail "$tag is already released. Raise the version in Cargo.toml."
  fi
}

address() {
  local manifest
  manifest=$(awk -v address="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" '
    /^\[/ { in_package = /^\[package\]/ }
    in_package && /^repository *=/ { next }
    { print }
    in_package && /^version *=/ { print "repository = \"" address "\"" }' Cargo.toml)
  echo "$manifest" >Cargo.toml
}

pack() {
  local built=target/$1/release program=skillwire
  [[ $1 != *windows* ]] || program=skillwire.exe
  "$built/$program" --version
  cp LICENSE-APACHE LICENSE-MIT "$built"
  mkdir -p target/dist
  tar -czf "target/dist/$(archive_name "$1")" -C "$built" "$program" LICENSE-APACHE LICENSE-MIT
}

record() {
  address
  (cd target/dist && sha256sum -- *) >action/checksums.txt
  git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
    commit --quiet --message "Record the checksums of $tag" action/checksums.txt Cargo.toml
  git tag "$tag"
}

case ${1:-} in
  plan) plan ;;
  address) address ;;
  pack) pack "${2:?name the Rust target}" ;;
  record) record ;;
  *) fail "Usage: release.sh plan | address | pack TARGET | record" ;;
esac
