#!/bin/sh
# ritual:begin (generated: edit outside this block)
# Activates Ritual's git hooks in this clone. It needs no network, and is safe to run again.
sh "$(dirname "$0")/../.ritual/scripts/ritual" activate "$(dirname "$0")/.." || exit
# ritual:end
