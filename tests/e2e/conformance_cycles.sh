#!/usr/bin/env bash
# Every conformance case with the probes that charge cycles, in baseline code from LLVM.
exec "$(dirname "$0")/../conformance/run" -- --stress 4 --trigger cycles --code-limit 4K
