#!/usr/bin/env bash
# Finds, downloads or builds the binary, and sets the step's output `binary` to its absolute path.
# macOS runs this with bash 3.2.
set -euo pipefail
# shellcheck source=action/manifest.sh
source "$GITHUB_ACTION_PATH/action/manifest.sh"
# shellcheck source=action/step.sh
source "$GITHUB_ACTION_PATH/action/step.sh"

use() {
  echo "binary=$1" >>"$GITHUB_OUTPUT"
  exit 0
}

# The PATH comes first, so that a pull request cannot replace a program by adding a file of its name.
use_given() {
  local path
  path=$(type -P -- "$1") || path=$1
  [[ -f $path ]] ||
    fail 2 "The input binary names no file in the workspace and no program on the PATH. Correct it, or remove it."
  [[ -x $path ]] || fail 2 "The input binary names a file that is not executable. Run chmod +x on it first."
  use "$(cd -- "$(dirname -- "$path")" && pwd)/$(basename -- "$path")"
}

rust_target() {
  case $(uname -s)/$(uname -m) in
    Linux/x86_64) echo x86_64-unknown-linux-musl ;;
    Linux/aarch64 | Linux/arm64) echo aarch64-unknown-linux-musl ;;
    Darwin/x86_64) echo x86_64-apple-darwin ;;
    Darwin/arm64) echo aarch64-apple-darwin ;;
    MINGW*/x86_64 | MSYS*/x86_64) echo x86_64-pc-windows-msvc ;;
    *) echo "$(uname -m)-$(uname -s)" ;;
  esac
}

sha256() {
  if type -P sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

download() {
  curl --disable --fail --silent --show-error --location --retry 2 --connect-timeout 10 --max-time 120 \
    --output "$2" "$1"
}

# The checksum comes from the Action's own files, so whatever pins the Action pins the binary too.
use_download() {
  local dir=$1 expected=$2 actual
  actual=$(sha256 <"$dir/$archive")
  [[ $actual == "$expected" ]] ||
    fail 3 "The download of $archive has the SHA-256 $actual, but this version of the Action expects $expected. Nothing was run. Run the job again, and report it to the maintainers if it recurs."
  tar -xzf "$dir/$archive" -C "$dir"
  echo "Downloaded $archive; its checksum is right."
  use "$dir/$program"
}

# The addresses at which the release may be, a line each. The checksum holds for all of them.
addresses() {
  # The runner names no repository for `uses: ./`, and a fork has no release until it makes one.
  printf '%s\n' "${ACTION_REPOSITORY:+$GITHUB_SERVER_URL/$ACTION_REPOSITORY}" "$(package_field repository)" | uniq
}

# Changes with whatever the build reads, and with the system whose libraries the binary links to.
cache_key() {
  local sources
  sources=$(find Cargo.toml Cargo.lock skills src -type f | LC_ALL=C sort)
  echo "skillwire-$target-${ImageOS:-other}-$({ echo "$sources" && xargs cat <<<"$sources"; } | sha256)"
}

use_build() {
  local binary=$temp/skillwire-built/$program
  if [[ $is_cached == true ]]; then
    echo "$1, so the Action takes skillwire from the cache, or else builds it."
    mkdir -p "$GITHUB_WORKSPACE/.git/skillwire-cache" ||
      fail 2 "The input cache cannot be used where the workspace's .git is a file. Remove the input."
    cp action/cache.yml "$GITHUB_WORKSPACE/.git/skillwire-cache/action.yml"
    printf '%s\n' "cache-key=$(cache_key)" "source=$PWD" >>"$GITHUB_OUTPUT"
    # actions/cache is no program of Git's bash, and needs a path of Windows.
    [[ $target != *windows* ]] || binary=$(cygpath --mixed "$binary")
  else
    echo "::notice title=skillwire::$1, so the Action builds skillwire from source. That takes a few minutes; a release, or the input binary or cache, avoids it."
    bash action/build.sh "$binary"
  fi
  use "$binary"
}

is_cached=$(switch "${CACHE:-false}") || fail 2 "The input cache is neither true nor false. Set it to one of them."
[[ -z ${GIVEN_BINARY:-} ]] || use_given "$GIVEN_BINARY"

cd "$GITHUB_ACTION_PATH"

temp=$(cd "$RUNNER_TEMP" && pwd)
target=$(rust_target)
archive=$(archive_name "$target")
version=$(package_field version)
program=skillwire
[[ $target != *windows* ]] || program=skillwire.exe
checksum=$(tr -d '\r' <action/checksums.txt | awk -v name="$archive" '$2 == name { print $1 }')

[[ -n $checksum ]] || use_build "Version $version has no release for $target"
dir=$(mktemp -d "$temp/skillwire.XXXXXX")
for address in $(addresses); do
  if download "$address/releases/download/v$version/$archive" "$dir/$archive"; then
    use_download "$dir" "$checksum"
  fi
done
use_build "$archive could not be downloaded"
