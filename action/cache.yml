name: skillwire from the cache
description: The part of the Action that the input `cache` turns on. It restores the binary, or builds and keeps it.

inputs:
  key:
    description: Names the sources and the platform.
    required: true
  binary:
    description: Where the binary has to end up.
    required: true
  source:
    description: The Action's directory.
    required: true

runs:
  using: composite
  steps:
    - id: restore
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        key: ${{ inputs.key }}
        path: ${{ inputs.binary }}

    - name: Build skillwire
      if: steps.restore.outputs.cache-hit != 'true'
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        SOURCE: ${{ inputs.source }}
      run: bash "$SOURCE/action/build.sh" "$BINARY"

    # Now, since findings fail the job, and a failed job saves no cache at its end.
    - if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        key: ${{ inputs.key }}
        path: ${{ inputs.binary }}
