name: skillwire review of agent skills
description: Reviews pull requests that touch agent skills, for what they break and what they let an agent do.
branding:
  icon: git-pull-request
  color: purple

inputs:
  token:
    description: The token for this repository's commits, comments and code scanning.
    default: ${{ github.token }}
  source-token:
    description: A token that reads the private repositories that skills are pinned to.
  working-directory:
    description: Where to run, relative to the workspace.
    default: .
  binary:
    description: A skillwire binary to run, as a path from the workspace or a name on the PATH. By default the Action downloads or builds its own.
  cache:
    description: Whether to keep a binary that was built from source in the Actions cache. Any job of a pull request can write that cache.
    default: "false"
  config:
    description: The configuration file. By default skillwire.toml at the root, if there is one.
  config-from:
    description: Which side of a pull request the configuration comes from, base (the default) or head.
  scope:
    description: What to analyse, changed (the default) or all.
  fail-on:
    description: The least level of a new finding that fails the step. One of error (the default), warning, note or never.
  fail-on-gap:
    description: Whether to fail also when an outage kept something from being checked.
    default: "false"
  upload-sarif:
    description: Whether to upload the results to code scanning.
    default: "true"
  category:
    description: A name for this invocation. Give each its own when a repository has several.
  comments:
    description: Which findings get a review comment. One of auto (the default), all or none.
  annotations:
    description: Which findings get an annotation. One of auto (the default), all or none.
  sources:
    description: Checkouts of pinned sources, as one REPO=DIR a line.
  allow-workspace-drift:
    description: Whether to go on when a source's checkout is not at its pin.
    default: "false"
  advisory-db:
    description: A directory of OSV records, to use in place of the advisory service.
  offline:
    description: Whether to skip the look-ups of advisories, licences, policies and pinned sources.
    default: "false"

outputs:
  verdict:
    description: pass, fail or incomplete.
    value: ${{ steps.check.outputs.verdict }}
  errors:
    description: The number of new errors.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of new warnings.
    value: ${{ steps.check.outputs.warnings }}
  gaps:
    description: The number of things that could not be checked.
    value: ${{ steps.check.outputs.gaps }}
  sarif-file:
    description: The path of the SARIF file. Empty when an upload of it would close true alerts.
    value: ${{ steps.check.outputs.sarif-file }}
  json-file:
    description: The path of the whole result as JSON.
    value: ${{ steps.check.outputs.json-file }}

runs:
  using: composite
  steps:
    # A step of its own, so that no build script runs with a token in its environment.
    - id: install
      name: Get skillwire
      shell: bash
      env:
        GIVEN_BINARY: ${{ inputs.binary }}
        CACHE: ${{ inputs.cache }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    # A runner fetches every Action that this file names, used or not, so naming actions/cache here would fail every
    # job where that is not allowed. install.sh lays action/cache.yml in .git, where no pull request can put a file.
    - name: Restore skillwire, or build and keep it
      if: steps.install.outputs.cache-key != ''
      uses: ./.git/skillwire-cache
      with:
        key: ${{ steps.install.outputs.cache-key }}
        binary: ${{ steps.install.outputs.binary }}
        source: ${{ steps.install.outputs.source }}

    - id: check
      name: Run skillwire
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        GITHUB_TOKEN: ${{ inputs.token }}
        SKILLWIRE_SOURCE_TOKEN: ${{ inputs.source-token }}
        SKILLWIRE_CONFIG: ${{ inputs.config }}
        SKILLWIRE_CONFIG_FROM: ${{ inputs.config-from }}
        SKILLWIRE_SCOPE: ${{ inputs.scope }}
        SKILLWIRE_FAIL_ON: ${{ inputs.fail-on }}
        SKILLWIRE_FAIL_ON_GAP: ${{ inputs.fail-on-gap }}
        SKILLWIRE_CATEGORY: ${{ inputs.category }}
        SKILLWIRE_COMMENTS: ${{ inputs.comments }}
        SKILLWIRE_ANNOTATIONS: ${{ inputs.annotations }}
        SKILLWIRE_SOURCE: ${{ inputs.sources }}
        SKILLWIRE_ALLOW_WORKSPACE_DRIFT: ${{ inputs.allow-workspace-drift }}
        SKILLWIRE_ADVISORY_DB: ${{ inputs.advisory-db }}
        SKILLWIRE_OFFLINE: ${{ inputs.offline }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
