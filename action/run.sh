#!/usr/bin/env bash
# Runs `skillwire ci`. Every other input is already the variable of its flag; this one is a flag's opposite.
set -euo pipefail

case ${UPLOAD_SARIF:-true} in
  true | True | TRUE) export SKILLWIRE_NO_UPLOAD_SARIF=false ;;
  false | False | FALSE) export SKILLWIRE_NO_UPLOAD_SARIF=true ;;
  *)
    echo "::error title=skillwire::The input upload-sarif is neither true nor false. Set it to one of them."
    exit 2
    ;;
esac
exec "$BINARY" ci
