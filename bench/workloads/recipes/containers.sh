# shellcheck shell=bash
# The C++ standard library: containers, sorting, strings and streams, in layers of tiny templates.
compile -- "$(driver containers.cpp)"
size small 9
size medium 90
size large 900
