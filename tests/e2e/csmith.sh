#!/usr/bin/env bash
# A few random programs under --stress, against their native builds.
exec "$(dirname "$0")/../differential/csmith" 1 12
