# shellcheck shell=bash
# Programs that Debian 12 lacks come from conda-forge.

# conda_environment NAME PACKAGE... prints the folder that holds those packages. It installs them on
# first use, and again when the list changes. All checkouts share the folder.
conda_environment() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/fermata/$1 packages=("${@:2}")
  mkdir -p "${prefix%/*}" || return
  (
    flock 9
    # Written last, so that an interrupted install starts again.
    [[ $(cat "$prefix/.packages" 2>/dev/null) == "${packages[*]}" ]] && exit
    if ! command -v micromamba >/dev/null; then
      echo "dev: micromamba is needed to install ${packages[*]} from conda-forge"
      exit 1
    fi
    echo "dev: installing ${packages[*]} in $prefix"
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "${packages[@]}" && echo "${packages[*]}" >"$prefix/.packages"
  ) >&2 9>"$prefix.lock" || return
  echo "$prefix"
}
