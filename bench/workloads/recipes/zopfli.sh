# shellcheck shell=bash
# Zopfli: slow, thorough deflate, by shortest paths over floating-point costs.
compile -- "$(package zopfli)"/src/zopfli/*.c
text 25000 >small.txt
text 300000 >medium.txt
text 3000000 >large.txt
size small -c small.txt
size medium -c medium.txt
size large -c large.txt
