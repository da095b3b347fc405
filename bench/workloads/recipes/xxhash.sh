# shellcheck shell=bash
# xxHash: tiny arithmetic functions that depend on inlining, over keys both short and long.
# The copy has its empty assembly statement, a barrier to the optimiser, taken out.
sed '/define XXH_COMPILER_GUARD/s/__asm__.*/((void)0)/' "$(package xxhash)/xxhash.h" >parts/xxhash.h
cp "$(package xxhash)/xxhash.c" parts
compile -DXXH_VECTOR=XXH_SCALAR -DXXH_NO_PREFETCH -Iparts -- parts/xxhash.c "$(driver xxhash.c)"
size small 10
size medium 100
size large 1000
