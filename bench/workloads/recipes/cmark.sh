# shellcheck shell=bash
# cmark: a Markdown parser and its renderers, with generated scanners and many small allocations.
src=$(package cmark)
sed 's/#cmakedefine/#define/' "$src/src/config.h.in" >parts/config.h
sed 's/@[A-Z_]*@/0/g' "$src/src/cmark_version.h.in" >parts/cmark_version.h
echo '#define CMARK_EXPORT' >parts/cmark_export.h
compile -DNDEBUG -Iparts -I"$src/src" -- "$src"/src/!(main).c "$(driver cmark.c)"
cat "$src"/{README.md,changelog.txt,test/spec.txt} >text.md
size small text.md 3
size medium text.md 30
size large text.md 300
