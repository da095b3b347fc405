#!/usr/bin/env bash
# Every conformance case under stress, with so little room that code is evicted and freed all the time.
exec "$(dirname "$0")/../conformance/run" -- --stress 3 --code-limit 1K
