# shellcheck shell=bash
# Lua 5.4: an interpreter whose main loop is entered once, with computed goto and longjmp.
src=$(package lua5.4)/src
compile -DLUA_USE_POSIX -I"$src" -- "$src"/!(luac).c
input mix.lua
size small mix.lua 8
size medium mix.lua 80
size large mix.lua 800
