#!/usr/bin/env bash
# Finds, downloads or builds the binary, and sets the step's output `binary` to its absolute path.
# macOS runs this with bash 3.2.
set -euo pipefail

fail() {
  echo "::error title=skillwire::$2"
  exit "$1"
}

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

use_build() {
  echo "::notice title=skillwire::$1, so the Action builds skillwire from source. That takes some minutes; the input binary avoids it."
  type -P cargo >/dev/null ||
    fail 3 "cargo is not on the PATH. Install Rust $(package_field rust-version) or later in an earlier step, or set the input binary."
  cargo build --release --locked --target-dir "$temp/skillwire-build" ||
    fail 3 "The build failed. It needs Rust $(package_field rust-version) or later and a C compiler. Install them in an earlier step, or set the input binary."
  use "$temp/skillwire-build/release/$program"
}

[[ -z ${GIVEN_BINARY:-} ]] || use_given "$GIVEN_BINARY"

# cargo and rustup obey files in the working directory, and those of the workspace are a pull request's.
cd "$GITHUB_ACTION_PATH"
# shellcheck source=action/manifest.sh
source action/manifest.sh

temp=$(cd "$RUNNER_TEMP" && pwd)
target=$(rust_target)
archive=$(archive_name "$target")
version=$(package_field version)
repository=$(package_field repository)
program=skillwire
[[ $target != *windows* ]] || program=skillwire.exe
checksum=$(tr -d '\r' <action/checksums.txt | awk -v name="$archive" '$2 == name { print $1 }')

[[ -n $repository && -n $checksum ]] || use_build "Version $version has no release for $target"
dir=$(mktemp -d "$temp/skillwire.XXXXXX")
download "$repository/releases/download/v$version/$archive" "$dir/$archive" ||
  use_build "$archive could not be downloaded"
use_download "$dir" "$checksum"
