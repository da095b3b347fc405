#!/usr/bin/env bash
# Every conformance case, as baseline code only.
exec "$(dirname "$0")/../conformance/run" -- --plan O0
