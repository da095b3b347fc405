# shellcheck shell=bash
# TinyXML-2: a document tree in C++, with virtual calls, visitors and pooled nodes.
src=$(package tinyxml2)
compile -DNDEBUG -I"$src" -- "$src"/tinyxml2.cpp "$(driver tinyxml2.cpp)"
size small 15
size medium 150
size large 1500
