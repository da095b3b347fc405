# shellcheck shell=bash
# LibYAML: an emitter and a parser, state machines in large functions full of macros.
src=$(package libyaml)
compile -DNDEBUG -DYAML_VERSION_{MAJOR,MINOR,PATCH}=0 -DYAML_VERSION_STRING='"0"' -I"$src/include" -- \
  "$src"/src/*.c "$(driver libyaml.c)"
size small 20
size medium 200
size large 2000
