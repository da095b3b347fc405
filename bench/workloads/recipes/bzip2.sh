# shellcheck shell=bash
# bzip2: a few large functions with long loops.
src=$(package bzip2)
compile -- "$src"/{blocksort,huffman,crctable,randtable,compress,decompress,bzlib,bzip2}.c
text 1000000 >small.txt
text 10000000 >medium.txt
size small -c small.txt
size medium -c medium.txt
size large -c medium.txt{,,,,,,,,,}
