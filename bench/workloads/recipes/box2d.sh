# shellcheck shell=bash
# Box2D: rigid-body physics in C++, with small vector classes that depend on inlining.
src=$(package box2d)
compile -DNDEBUG -I"$src/include" -I"$src/src" -- "$src"/src/{collision,common,dynamics}/*.cpp "$(driver box2d.cpp)"
size small 2
size medium 16
size large 160
