# shellcheck shell=bash
# Vorbis: an audio encoder and decoder, with single-precision transforms and a model of hearing.
src=$(package libvorbis)
ogg=$(package libogg)
mkdir parts/ogg
sed -E 's/@INCLUDE\w*@/1/; s/@SIZE(..)@/int\1_t/; s/@USIZE(..)@/uint\1_t/' "$ogg/include/ogg/config_types.h.in" >parts/ogg/config_types.h
compile -U__SSE2_MATH__ -DHAVE_ALLOCA_H -Iparts -I"$ogg/include" -I"$src/include" -I"$src/lib" -- "$ogg"/src/*.c \
  "$src"/lib/!(barkmel|psytune|tone|vorbisfile).c "$(driver vorbis.c)"
size small 7
size medium 70
size large 700
