# shellcheck shell=bash
# Debian packages, for the scripts that need tools or third-party sources.

# needs PACKAGE...: installs those that are missing, through sudo unless we are root.
needs() {
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Abbrev}' "$package" 2>/dev/null) == ?i* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "apt-get is missing: on a system other than Debian 12, install these yourself: ${missing[*]}"
    return 1
  fi
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get -qq update || echo "Some package lists could not be updated; going on"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}"
} >&2

# private_apt FOLDER ARG...: apt-get with source packages enabled and all its state in FOLDER, so
# that it needs no root and the machine's set-up is left alone.
private_apt() {
  local apt=(apt-get -qq -oAPT::Sandbox::User="$(id -un)" -oDir::Etc::SourceList=/dev/null
    -oDir::Etc::SourceParts="$1/parts" -oDir::State::Lists="$1/lists" -oDir::Cache="$1")
  if [[ ! -e $1/ready ]]; then
    mkdir -p "$1"/{parts,lists/partial}
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
      sed -n 's/.* bookworm[a-z-]* main$/deb &\ndeb-src &/p' | grep -E '/debian(-security)?/ ' |
      sort -u >"$1/parts/debian.list"
    "${apt[@]}" update && touch "$1/ready"
  fi
  "${apt[@]}" "${@:2}"
} >&2
