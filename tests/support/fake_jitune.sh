#!/usr/bin/env bash
# Stands in for `jitune run` in the tests of bench/: the plan's name says how to behave, and the
# program's first argument scales the times that it reports.
plan=profiling stats=/dev/null
while [[ $1 != -- ]]; do
  case $1 in
  --plan) plan=$2 ;;
  --stats) stats=$2 ;;
  --record-profile) touch "$2" ;;
  esac
  shift
done
echo "$plan" >>calls
compile=$((100 * $2)) run=200
case $plan in
lean) compile=100 run=220 ;;
wrong) echo extra ;;
crash) kill -KILL $$ ;;
hang) sleep 600 ;;
silent) stats=/dev/null ;;
refuse) echo "jitune: main.c: no good" >&2 && exit 125 ;;
cache) [[ ! -e $XDG_CACHE_HOME/mark ]] || echo hit >>calls && mkdir -p "$XDG_CACHE_HOME/mark" ;;
interrupt) (($(grep -c interrupt calls) < 3)) || { kill -TERM $PPID && sleep 600; } ;;
esac
echo "{\"load_ms\": 1, \"baseline_ms\": 2.0, \"optimize_ms\": $compile, \"guest_ms\": $run}" >"$stats"
echo "$2"
