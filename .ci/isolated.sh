# shellcheck shell=bash

as_root() {
  if ((EUID == 0)); then "$@"; else sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" "$@"; fi
}

# Runs a command with loopback as its only network. It runs as root, which the image test needs in order to
# give a repository to another user.
isolated() {
  as_root unshare --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
}
