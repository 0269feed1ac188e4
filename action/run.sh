#!/usr/bin/env bash
# Runs `skillwire ci`. Every other input is already the variable of its flag; this one is a flag's opposite.
set -euo pipefail
# shellcheck source=action/step.sh
source "$GITHUB_ACTION_PATH/action/step.sh"

uploads=$(switch "${UPLOAD_SARIF:-true}") ||
  fail 2 "The input upload-sarif is neither true nor false. Set it to one of them."
export SKILLWIRE_NO_UPLOAD_SARIF=true
[[ $uploads == false ]] || SKILLWIRE_NO_UPLOAD_SARIF=false
exec "$BINARY" ci
