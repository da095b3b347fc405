# shellcheck shell=bash
# Sourced by every script of tests/e2e. The script then runs in an empty scratch folder with a
# cache of its own, stops at the first failure, and has the checkout in $ROOT and the program in
# $JITUNE, so it can also be run by hand.
set -euo pipefail

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
JITUNE=$(realpath "${JITUNE:-$ROOT/build/jitune}")
SCRATCH=$(mktemp -d)
export ROOT JITUNE XDG_CACHE_HOME=$SCRATCH/cache
trap 'rm -rf "$SCRATCH"' EXIT
trap 'echo "FAILED: ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
mkdir "$SCRATCH/work"
cd "$SCRATCH/work"

jitune() { "$JITUNE" "$@"; }

# fail MESSAGE: ends the test, naming the line of the script that led here.
fail() {
  echo "FAILED: ${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# expect_equal ACTUAL EXPECTED
expect_equal() { [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"; }

# expect_contains TEXT PART
expect_contains() { [[ $1 == *"$2"* ]] || fail "'$2' is missing from: $1"; }

# expect_lacks TEXT PART
expect_lacks() { [[ $1 != *"$2"* ]] || fail "'$2' should not be in: $1"; }

# expect_json FILE FILTER: the jq filter gives true.
expect_json() { jq -e "$2" "$1" >/dev/null || fail "$1 does not satisfy: $2"; }

# expect_status STATUS COMMAND...
expect_status() {
  local status=0
  "${@:2}" || status=$?
  ((status == $1)) || fail "expected status $1, got $status from: ${*:2}"
}

# expect_refusal PART ARG...: jitune exits with 125, and its message holds PART.
expect_refusal() {
  local message status=0
  message=$(jitune "${@:2}" 2>&1 >/dev/null </dev/null) || status=$?
  ((status == 125)) || fail "expected status 125, got $status from: jitune ${*:2}: $message"
  expect_contains "$message" "$1"
}
