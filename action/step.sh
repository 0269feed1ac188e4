# shellcheck shell=bash
# What the Action's steps share.

# Ends the step with an exit code and a message.
fail() {
  echo "::error title=skillwire::$2"
  exit "$1"
}

# Prints an input as `true` or `false`, and fails if YAML would take it for neither.
switch() {
  case $1 in
    true | True | TRUE) echo true ;;
    false | False | FALSE) echo false ;;
    *) return 1 ;;
  esac
}
