# shellcheck shell=bash
# Qhull: convex hulls and triangulations, in the edition that keeps all its state in globals.
src=$(package qhull)/src/libqhull
compile -I"$src" -- "$src"/*.c "$(driver qhull.c)"
size small 7
size medium 70
size large 700
