# shellcheck shell=bash
# GSM 06.10: a speech codec in saturating 16-bit arithmetic, with correlations and lattice filters.
src=$(package libgsm)
compile -DNDEBUG -DSASR -DNeedFunctionPrototypes=1 -I"$src/inc" -- "$src"/src/!(toast*).c "$(driver gsm.c)"
size small 75
size medium 750
size large 7500
