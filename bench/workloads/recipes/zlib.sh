# shellcheck shell=bash
# zlib: deflate through minigzip, with most of the time in a string-matching loop.
src=$(package zlib)
# As it comes, minigzip closes its standard output after the first file.
sed 's/fileno(stdout)/dup(1)/' "$src/test/minigzip.c" >parts/minigzip.c
compile -DHAVE_UNISTD_H -I"$src" -- "$src"/*.c parts/minigzip.c
text 2000000 >small.txt
text 25000000 >medium.txt
size small -c small.txt
size medium -c medium.txt
size large -c -9 medium.txt medium.txt medium.txt medium.txt
