#!/usr/bin/env bash
# Reviews the pull request that turns examples/demo-base into examples/demo, and prints the summary that it would get.
# Exits with 1, since the change breaks a skill. Arguments go to `skillwire check`, as in `--format text`.
# It builds skillwire, unless EXAMPLE_BINARY names one.
set -euo pipefail
examples=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
repository=$(mktemp -d)
trap 'rm -rf "$repository"' EXIT

# Your own git settings, such as signing and hooks, have no part in the example.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git init --quiet "$repository"
for side in demo-base demo; do
  git -C "$repository" --work-tree "$examples/$side" add --all --force
  git -C "$repository" -c user.name=Demo -c user.email=demo@example.org commit --quiet --message "$side"
done

skillwire=(cargo run --locked --manifest-path "$examples/../Cargo.toml" --)
[[ -z ${EXAMPLE_BINARY:-} ]] || skillwire=("$EXAMPLE_BINARY")
SKILLWIRE_FORMAT=markdown "${skillwire[@]}" -C "$repository" check --base HEAD~1 --head HEAD "$@"
