#!/usr/bin/env bash
# Every conformance case under the other triggers and eviction policies that need no trace.
set -e
"$(dirname "$0")/../conformance/run" -- --trigger cycles --threshold 1k --code-limit 1K
"$(dirname "$0")/../conformance/run" -- --trigger samples --threshold 1 --code-limit 1K --evict stack-scan
