# shellcheck shell=bash
# Expat: a streaming XML parser, with table-driven tokenisers, hash tables and callbacks.
src=$(package expat)/expat/lib
touch parts/expat_config.h
compile -DNDEBUG -DXML_{NS,DTD,GE,POOR_ENTROPY} -DXML_CONTEXT_BYTES=1024 -DBYTEORDER=1234 -Iparts -I"$src" -- \
  "$src"/xml{parse,role,tok}.c "$(driver expat.c)"
size small 28
size medium 280
size large 2800
