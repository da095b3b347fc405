# shellcheck shell=bash
# Numeric kernels: loop nests that are each called exactly once, and a hot loop in main.
compile -- "$(driver kernels.c)"
size small 310
size medium 660
size large 1340
