name: skillwire

on:
  # No `paths` filter: a change to any file can break a skill that refers to it.
  pull_request:
  # For `approvers` in the configuration: an approval, or its withdrawal, starts a new run.
  # pull_request_review:
  push:
    branches: ["main"]
  merge_group:

permissions: {}

# Two runs at once could each post the summary, or upload their results in the wrong order.
concurrency:
  group: skillwire-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  skillwire:
    name: skillwire
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write # review comments and the summary
      security-events: write # code scanning alerts
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: acme/skillwire@0123456789abcdef0123456789abcdef01234567
