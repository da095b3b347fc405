#!/usr/bin/env bash
# Every conformance case, recompiled again and again with random modifiers.
exec "$(dirname "$0")/../conformance/run" -- --stress 1
