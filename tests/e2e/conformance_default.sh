#!/usr/bin/env bash
# Every conformance case, with the learned plans.
exec "$(dirname "$0")/../conformance/run"
