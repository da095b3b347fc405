# shellcheck shell=bash
# LZ4: fast block compression and decompression, in heavily inlined loops of small copies.
src=$(package lz4)/lib
compile -I"$src" -- "$src"/{lz4,lz4hc}.c "$(driver lz4.c)"
text 2000000 >text.txt
size small text.txt 1
size medium text.txt 10
size large text.txt 100
