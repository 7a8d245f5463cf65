# shellcheck shell=sh disable=SC2154 # The launcher sets $here and $python.
# Sourced by the launcher in a checkout, which has no archive to hold the libraries. Sets
# $libraries to their folder in the user's cache, and downloads them at the first run.

case ${XDG_CACHE_HOME-} in /*) cache=$XDG_CACHE_HOME ;; *) cache=${HOME-}/.cache ;; esac
libraries=$cache/ritual/libraries
while read -r pin _; do
  case $pin in *==*) libraries=$libraries-${pin#*==} ;; esac
done <"$here/requirements.txt"

install_with_what_there_is() {
  if "$python" -I -c 'import pip' 2>/dev/null; then
    "$python" -I -m pip install "$@"
  elif command -v uv >/dev/null; then
    uv pip install --python "$python" "$@"
  else
    "$python" -I -m venv "$scratch/venv" && "$scratch/venv/bin/python" -I -m pip install "$@"
  fi
}

download() (
  mkdir -p "$cache/ritual" && scratch=$(mktemp -d "$libraries.XXXXXX") || exit
  trap 'rm -rf "$scratch"' EXIT
  # Settings that suit the user's own environments would make pip refuse a private folder.
  export PIP_USER=0 PIP_REQUIRE_VIRTUALENV=0 PIP_NO_INPUT=1 PIP_RETRIES="${PIP_RETRIES-1}"
  install_with_what_there_is --quiet --require-hashes --only-binary :all: \
    --target "$scratch/${libraries##*/}" -r "$here/requirements.txt" || exit
  # A run that started at the same time may have been quicker.
  mv "$scratch/${libraries##*/}" "$cache/ritual/" || [ -d "$libraries" ]
)

if [ ! -d "$libraries" ]; then
  echo "ritual: downloading the kit's libraries into $libraries (once)" >&2
  if ! output=$(download 2>&1 </dev/null); then
    echo "ritual: cannot download the libraries ($(printf '%s\n' "$output" | tail -n 1))." \
      "A checkout's first run needs pip or uv, access to PyPI, and a writable XDG_CACHE_HOME." >&2
    exit 2
  fi
fi
