# shellcheck shell=bash
# LibTomMath: big integers, with carry chains and 128-bit products in many small functions.
src=$(package libtommath)
# The platform's random source is left out: it links only once its dead branches are removed.
cat "$src"/bn_!(*rand_platform).c >parts/all.c
compile -Ds_mp_rand_platform=s_mp_rand_jenkins -I"$src" -- parts/all.c "$(driver tommath.c)"
size small 3
size medium 30
size large 300
