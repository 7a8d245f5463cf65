# shellcheck shell=sh
# Sourced from the project's root. Puts a Python environment with the pinned development tools on
# PATH, and makes it first if need be. It lives outside the checkout.

: "${RITUAL_DEV_CACHE:=${XDG_CACHE_HOME:-$HOME/.cache}/ritual-dev}"
export RITUAL_DEV_CACHE

python=''
for name in ${RITUAL_PYTHON:+"$RITUAL_PYTHON"} python3 python python3.14 python3.13 python3.12 python3.11; do
  if tag=$("$name" -c 'import sys; assert sys.version_info >= (3, 11); print(sys.implementation.cache_tag)' 2>/dev/null); then
    python=$name
    break
  fi
done
if [ -z "$python" ]; then
  echo "The tests need Python 3.11 or later. Install one, or set RITUAL_PYTHON to it." >&2
  exit 2
fi

venv=$RITUAL_DEV_CACHE/venv-$tag-$(cksum <tests/requirements.txt | cut -d' ' -f1)
if [ ! -f "$venv/complete" ]; then
  echo "Installing the development tools into $venv (once)" >&2
  "$python" -m venv --clear "$venv"
  "$venv/bin/python" -m pip install --quiet -r tests/requirements.txt
  touch "$venv/complete"
fi
PATH=$venv/bin:$PATH
