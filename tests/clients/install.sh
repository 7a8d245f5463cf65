#!/bin/sh
# Installs the pinned agent clients into the development cache, a folder each.
# A client that is already there in that version is left alone.
set -eu
cache=${RITUAL_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ritual-dev}
sh "$(dirname "$0")/../tools/install.sh"

from_npm() {
  PATH=$cache/tools/bin:$PATH npm install --silent --ignore-scripts --no-audit --no-fund \
    --prefix "$1" "$2"
}

from_pypi() {
  python3 -m venv "$1"
  "$1/bin/python" -m pip install --quiet --disable-pip-version-check "$2"
}

from_conda() {
  rmdir "$1"
  micromamba create --yes --quiet --prefix "$1" --channel conda-forge "$2"
}

fetch() {
  folder=$cache/clients/$1
  [ "$(cat "$folder/complete" 2>/dev/null)" = "$3" ] && return
  echo "Installing $3 into $folder (once)" >&2
  rm -rf "$folder"
  mkdir -p "$folder"
  "$2" "$folder" "$3"
  echo "$3" >"$folder/complete"
}

# All at once, since much of the time goes to waiting for downloads.
started=''
pin() {
  fetch "$@" &
  started="$started $!"
}

pin claude from_npm @anthropic-ai/claude-code@2.1.358
pin codex from_npm @openai/codex@0.177.3
pin copilot from_npm @github/copilot@1.0.102
pin gemini from_npm @google/gemini-cli@0.72.0
pin pi from_npm @earendil-works/pi-coding-agent@1.10.0
pin opencode from_npm opencode-ai@1.19.5
pin hermes from_pypi hermes-agent==0.19.0
# The screen on which the terminal UIs run.
pin tmux from_conda tmux=3

status=0
for job in $started; do
  wait "$job" || status=1
done
[ "$status" = 0 ]
