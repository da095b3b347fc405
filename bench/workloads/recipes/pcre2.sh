# shellcheck shell=bash
# PCRE2: regular expressions, matched by backtracking in one huge function.
src=$(package pcre2)/src
cp "$src/config.h.generic" parts/config.h
cp "$src/pcre2.h.generic" parts/pcre2.h
cp "$src/pcre2_chartables.c.dist" parts/chartables.c
compile -DHAVE_CONFIG_H -DHAVE_MEMMOVE -DSUPPORT_UNICODE -DPCRE2_CODE_UNIT_WIDTH=8 -Iparts -I"$src" -- \
  "$src"/pcre2_!(dftables|fuzzsupport|jit_match|jit_misc|jit_test|printint|ucptables).c \
  parts/chartables.c "$(driver pcre2.c)"
text 300000 >small.txt
text 3000000 >medium.txt
text 30000000 >large.txt
size small small.txt
size medium medium.txt
size large large.txt
