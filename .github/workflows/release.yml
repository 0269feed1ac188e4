# Releases the version in Cargo.toml. The tag goes on a new commit that holds the binaries' checksums, so
# that pinning the Action pins its binary.
name: Release

on:
  workflow_dispatch:

permissions: {}

concurrency:
  group: release

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  plan:
    name: Check the version
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: action/release.sh plan

  build:
    name: Build ${{ matrix.target }}
    needs: plan
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: read
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install a C compiler for musl
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: action/release.sh address
      # One build gives the wheel, and the binary for the archive. A static binary suits both of Linux's C libraries.
      - name: Build the wheel
        run: |
          read -ra tags <<<"$TAGS"
          pipx run maturin==1.17.3 build --release --locked --target "$TARGET" --out target/dist "${tags[@]}"
        env:
          TAGS: ${{ runner.os == 'Linux' && '--compatibility manylinux2014 musllinux_1_1' || '--strip' }}
          # These make the build longer, which nobody waits for here, and the binary faster.
          CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "1"
          CARGO_PROFILE_RELEASE_LTO: fat
          CC_x86_64_unknown_linux_musl: musl-gcc
          CC_aarch64_unknown_linux_musl: musl-gcc
      - run: action/release.sh pack "$TARGET"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.target }}
          path: target/dist/*
          if-no-files-found: error

  publish:
    name: Commit the checksums and publish
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write # the commit, the tag and the release
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: target/dist
          merge-multiple: true
      - run: action/release.sh record
      - name: Push and publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tag=$(git describe --tags --exact-match)
          gh auth setup-git
          git push --atomic origin "HEAD:$GITHUB_REF" "refs/tags/$tag"
          gh release create "$tag" --verify-tag --generate-notes target/dist/* action/checksums.txt
