# shellcheck shell=bash
# libwebp: lossy and lossless image coding, with small pixel kernels behind global function pointers.
src=$(package libwebp)
# The configuration names no vector extension, so nothing needs to ask the CPU what it has.
mkdir -p parts/src/webp
printf '#define HAVE_BUILTIN_BSWAP%s\n' 16 32 64 >parts/src/webp/config.h
echo 'int (*VP8GetCPUInfo)(int);' >parts/cpu.c
compile -DNDEBUG -DHAVE_CONFIG_H -Iparts -I"$src" -- "$src"/src/{dec,enc,utils}/*.c \
  "$src"/{src/dsp,sharpyuv}/!(cpu|*_mips*|*_msa|*_neon|*_sse*).c parts/cpu.c "$(driver webp.c)"
size small 1
size medium 9
size large 90
