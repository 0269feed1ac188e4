#!/usr/bin/env bash
# The steps of the release workflow that need no network, so that tests can run them.
#
#     release.sh plan          refuse a version that is already released, or a wrong address
#     release.sh pack TARGET   put the binary that cargo built for TARGET in an archive under target/dist
#     release.sh record        commit the archives' checksums, and tag that commit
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
  local address=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
  [[ $(package_field repository) == "$address" ]] ||
    fail "The Action would not find this release. Set repository = \"$address\" under [package] in Cargo.toml."
  if git rev-parse --quiet --verify "refs/tags/$tag" >/dev/null; then
    fail "$tag is already released. Raise the version in Cargo.toml."
  fi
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
  (cd target/dist && sha256sum -- *.tar.gz) >action/checksums.txt
  git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
    commit --quiet --message "Record the checksums of $tag" action/checksums.txt
  git tag "$tag"
}

case ${1:-} in
  plan) plan ;;
  pack) pack "${2:?name the Rust target}" ;;
  record) record ;;
  *) fail "Usage: release.sh plan | pack TARGET | record" ;;
esac
