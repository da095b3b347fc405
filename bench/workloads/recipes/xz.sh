# shellcheck shell=bash
# liblzma: match finders over trees and hash chains, a price-driven parser and a range coder.
src=$(package xz-utils)/src
lib=$src/liblzma
compile -DNDEBUG -DHAVE_{STDBOOL,STDINT,INTTYPES}_H -DHAVE_{EN,DE}CODER_LZMA{1,2} -DHAVE_MF_{HC3,HC4,BT4} \
  -DTUKLIB_FAST_UNALIGNED_ACCESS -I"$src/common" -I"$lib"/{api,common,check,lz,lzma,rangecoder,delta,simple} -- \
  "$lib"/common/{common,filter_common,filter_{,buffer_}{en,de}coder}.c "$lib"/check/crc32_table.c \
  "$lib"/{lz,lzma,rangecoder}/!(*tablegen).c "$(driver xz.c)"
text 4000000 >text.txt
size small text.txt 1
size medium text.txt 10
size large text.txt 100
