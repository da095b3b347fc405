# shellcheck shell=bash
# Duktape: a JavaScript interpreter with a switch loop, reference counting and longjmp.
src=$(package duktape)/src
compile -I"$src" -- "$src"/duktape.c "$(driver duktape.c)"
input mix.js
size small mix.js 5
size medium mix.js 50
size large mix.js 500
