#!/usr/bin/env bash
# Every conformance case under stress again: an even seed has LLVM compile the baseline.
exec "$(dirname "$0")/../conformance/run" -- --stress 2
