# shellcheck shell=bash
# Loops over global arrays of bytes, integers and floats, called often; nearly all of them vectorise.
compile -- "$(driver grids.c)"
size small 20
size medium 200
size large 2000
