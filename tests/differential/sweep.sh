# shellcheck shell=bash
# Sourced by the differential tests. Each defines `check ITEM`, which runs in an empty folder and
# ends by calling `skip` or `compare`; `sweep` runs it on many items at once and counts.
set -euo pipefail

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
JITUNE=$(realpath "${JITUNE:-$ROOT/build/jitune}")
FAILURES=$ROOT/.cache/failures/$(basename "$0")
JOBS=${JOBS:-$(nproc)}
ulimit -c 0

# outcome SECONDS COMMAND...: prints its standard output, then its status.
outcome() {
  local status=0
  timeout --foreground -s KILL "$@" </dev/null || status=$?
  echo "exit: $status"
} 2>>errors

skip() { echo skipped >verdict; }

# compare ARG...: `jitune run ARG...` has to give what the file `expected` holds. A run survives an
# optimising compilation that fails, but that is a fault too; only those have a "cause".
compare() {
  printf '%q ' jitune run "$@" >replay && echo >>replay
  echo wrong >verdict
  XDG_CACHE_HOME=$PWD/cache outcome 120 "$JITUNE" run --stats stats.json "$@" >actual
  if grep -qx 'any output' expected; then sed -i -e '$!d' -e 's/.*exit: /any output\nexit: /' actual; fi
  cmp -s expected actual && ! grep -s '"cause":' stats.json >>errors && echo right >verdict
}

# Keeps the folder of an item that went wrong, or whose check itself broke down.
check_and_count() {
  mkdir "$scratch/$1" && cd "$scratch/$1"
  echo wrong >verdict
  check "$1" || true
  cat verdict >>"$scratch/.verdicts"
  rm -rf "${FAILURES:?}/$1"
  if [[ $(<verdict) == wrong ]]; then
    mkdir -p "$FAILURES" && cp -r . "$FAILURES/$1"
    echo "WRONG: $FAILURES/$1"
  fi
  rm -rf "${scratch:?}/$1"
}

count() { grep -cx "$1" "$scratch/.verdicts" || true; }

counts() { echo "$(count right) right, $(count wrong) wrong, $(count skipped) skipped"; }

# sweep ITEM...
sweep() {
  local item started=0
  scratch=$(mktemp -d)
  trap 'wait; rm -rf "$scratch"' EXIT
  touch "$scratch/.verdicts"
  for item; do
    while (($(jobs -pr | wc -l) >= JOBS)); do wait -n || true; done
    check_and_count "$item" &
    ((++started % 100)) || echo "$started of $# started: $(counts)" >&2
  done
  wait
  counts
  (($(count right) > 0 && $(count right) + $(count skipped) == $#))
}
