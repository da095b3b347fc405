# shellcheck shell=bash
# stb: image codecs and resizing, with short integer and floating-point loops over pixels.
compile -DSTBI_NO_SIMD -DSTBI_NO_THREAD_LOCALS -DNDEBUG -I"$(package libstb)" -- "$(driver stb.c)"
size small 1
size medium 10
size large 100
