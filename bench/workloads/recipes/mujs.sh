# shellcheck shell=bash
# MuJS: a small JavaScript interpreter, with a value stack, trees of properties and mark and sweep.
src=$(package mujs)
compile -DNDEBUG -I"$src" -- "$src"/one.c "$(driver mujs.c)"
input puzzles.js
size small puzzles.js 6
size medium puzzles.js 60
size large puzzles.js 600
