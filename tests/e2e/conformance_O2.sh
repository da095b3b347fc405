#!/usr/bin/env bash
# Every conformance case, with -O2 for its hot functions.
exec "$(dirname "$0")/../conformance/run" -- --plan O2
