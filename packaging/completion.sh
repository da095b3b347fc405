# shellcheck shell=bash
# Bash completion for jitune. Commands, options and choices come from the program's own --help.

# _jitune_choices DESCRIPTION: prints the words of one that reads "label: a (default), b or c".
_jitune_choices() {
  sed -E '/ or /!d; s/ \([^)]*\)//g; s/[^,]*: //g; s/,? or |, /,/g; /^[a-z0-9-]+,/!d; y/,/\n/' <<<"$1" |
    grep -xE '[a-z][a-z0-9-]*'
}

# _jitune_values HELP OPTION PREFIX: prints the option's values; fails if it takes none.
_jitune_values() {
  local line
  line=$(grep -E -m1 -e "^  (-., )?$2=|^  $2, --[a-z-]*=" <<<"$1") || return
  case ${line#*=} in
  DIR*) compgen -d -- "$3" ;;
  FILE* | PATH* | ARCHIVE* | MODEL*) compgen -f -- "$3" ;;
  *) compgen -W "$(_jitune_choices "${line##*  }")" -- "$3" ;;
  esac
  return 0
}

_jitune_words() {
  local jitune=${COMP_WORDS[0]/#\~/$HOME} word=$1 option=${COMP_WORDS[COMP_CWORD - 1]} help
  if ((COMP_CWORD == 1)); then
    compgen -W "--help --version $("$jitune" --help | awk '/^  [a-z]/ { print $1 }')" -- "$word"
    return
  fi
  # Bash splits --option=value into three words.
  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
  help=$("$jitune" "${COMP_WORDS[1]}" --help)
  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    compgen -f -- "$word"
  elif [[ $option =~ ^-[A-Za-z-]+$ ]] && _jitune_values "$help" "$option" "$word"; then
    return
  elif [[ $word == -* ]]; then
    compgen -W "$(sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p' <<<"$help")" -- "$word"
  else
    compgen -f -- "$word"
  fi
}

_jitune() { mapfile -t COMPREPLY < <(_jitune_words "$2" 2>/dev/null); }

complete -o filenames -F _jitune jitune
