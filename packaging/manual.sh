#!/usr/bin/env bash
# manual.sh JITUNE DOCS OUTPUT: writes the man page jitune(1) from the program's own --help.
# DOCS is the folder of the installed documentation, relative to the prefix.
set -euo pipefail
jitune=$1 docs=$2

escape() { sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e 's/…/.../g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./'; }

# Turns a command's escaped help into a subsection.
describe() {
  awk '
    /^Usage:/ { part = "usage"; next }
    /^Help Options:/ { part = "help"; next }
    /^[A-Za-z ]*Options:$/ { part = "options"; next }
    /^Example:/ { part = "example"; print ".PP\nExample:"; next }
    part == "usage" { print ".SS jitune " $2; $1 = $1; print ".B " $0 "\n.PP"; part = "summary"; next }
    part == "help" || !NF { next }
    { sub(/^ +/, "") }
    part == "options" && match($0, /  +/) {
      print ".TP\n.B " substr($0, 1, RSTART - 1) "\n\\&" substr($0, RSTART + RLENGTH)
      next
    }
    part == "example" { print ".IP\n\\&" $0; next }
    { print "\\&" $0 }'
}

overview=$("$jitune" --help)
summary=$(sed -n '3s/^A\(.*\)\.$/a\1/p' <<<"$overview")
mapfile -t commands < <(awk '/^  [a-z]/ { print $1 }' <<<"$overview")
{
  cat <<EOF
.TH JITUNE 1 "" "$("$jitune" --version)" "User Commands"
.nh
.ad l
.SH NAME
jitune \- $summary
.SH SYNOPSIS
.B jitune
.I COMMAND
.RI [ OPTION ...]
.br
.B jitune
.RI [ COMMAND ]
.B \-\-help
.br
.B jitune \-\-version
.SH DESCRIPTION
Results go to standard output, and progress to standard error.
EOF
  escape <<<"$overview" | sed -n 's/^  \([a-z]*\) *\(.*\)/.TP\n.B \1\n\2/p'
  echo ".SH COMMANDS"
  for command in "${commands[@]}"; do "$jitune" "$command" --help | escape | describe; done
  cat <<EOF
.SH EXIT STATUS
Every failure of jitune's own has status 125. Otherwise
.B run
has the status of its program, and the other commands have 0.
.SH FILES
.TP
.I \$XDG_CACHE_HOME/jitune
The code cache, by default in
.IR ~/.cache .
It is safe to delete.
.SH SEE ALSO
.BR clang\-22 (1),
.BR opt\-22 (1),
and the full manual in
.IR PREFIX/$docs ,
where jitune is
.IR PREFIX/bin/jitune .
EOF
} >"$3"
