#!/usr/bin/env bash
# Builds skillwire from the Action's own files, and puts it at the path that the argument names.
set -euo pipefail
# cargo and rustup obey files in the working directory, and those of the workspace are a pull request's.
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=action/manifest.sh
source action/manifest.sh
# shellcheck source=action/step.sh
source action/step.sh

rust="Rust $(package_field rust-version) or later"
type -P cargo >/dev/null || fail 3 "cargo is not on the PATH. Install $rust in an earlier step, or set the input binary."
cargo build --profile quick --locked --target-dir "$RUNNER_TEMP/skillwire-build" ||
  fail 3 "The build failed. It needs $rust and a C compiler. Install them in an earlier step, or set the input binary."
mkdir -p "$(dirname "$1")"
cp "$RUNNER_TEMP/skillwire-build/quick/$(basename "$1")" "$1"
