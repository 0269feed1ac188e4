# shellcheck shell=bash
# What the Action and the release workflow must agree on. Both run this from the project's root.

# A string from the [package] table of Cargo.toml; empty if it has none.
package_field() {
  sed -n "/^\[package\]/,/^\[/s/^$1 *= *\"\([^\"]*\)\".*/\1/p" Cargo.toml
}

# The name of the release file for a Rust target.
archive_name() {
  echo "skillwire-$(package_field version)-$1.tar.gz"
}
