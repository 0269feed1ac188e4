# Asks the newest release of each host what the recordings ask, and shows each answer that differs.
name: Hosts

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: hosts

defaults:
  run:
    shell: bash

jobs:
  newest:
    name: The newest releases against the recordings
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # On this runner only root may make a network namespace.
      - run: sudo env "PATH=$PATH" python3 -m conformance compare --newest | tee -a "$GITHUB_STEP_SUMMARY"
