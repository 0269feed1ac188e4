name: skillwire for forks

# A fork's own run has a read-only token. This run follows it, with a token that can comment.
# skillwire reads the pull request as data. Add no step that checks out, builds or runs it,
# or that downloads an artifact of the earlier run.
on: # zizmor: ignore[dangerous-triggers]
  workflow_run:
    workflows: [{workflow}]
    types: [completed]

permissions: {}

# Two runs at once could each post the summary.
concurrency:
  group: skillwire-forks-${{ github.event.workflow_run.head_sha }}

jobs:
  comment:
    # Not a check to require: GitHub files this run under the default branch.
    name: skillwire comments
    # The run of a review may not say that its pull request is a fork's.
    if: >-
      github.event.workflow_run.event == 'pull_request_review'
      || (github.event.workflow_run.event == 'pull_request'
      && github.event.workflow_run.head_repository.id != github.event.repository.id)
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
      - id: skillwire
        uses: {action}
        # Findings fail the pull request's own check, and not this run.
        continue-on-error: true
{inputs}      - name: Fail if there is no verdict
        if: steps.skillwire.outputs.verdict == ''
        run: exit 1
