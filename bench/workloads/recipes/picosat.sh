# shellcheck shell=bash
# PicoSAT: a SAT solver, chasing pointers through unpredictable branches.
src=$(package picosat)
compile -DNDEBUG -DNGETRUSAGE -I"$src" -- "$src"/picosat.c "$(driver picosat.c)"
size small 170 8
size medium 190 17
size large 220 30
