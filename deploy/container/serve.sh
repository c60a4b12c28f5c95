#!/bin/sh
# Serves a team until it is told to stop. Its arguments are those of `firsthand setup team`.
set -eu
follower=
trap 'firsthand down; [ -z "$follower" ] || kill "$follower"' EXIT
trap 'exit 0' TERM INT
firsthand setup team --yes "$@"
tail -q -n 0 -F "${FIRSTHAND_HOME:-$HOME/.firsthand}"/logs/*.log &
follower=$!
wait "$follower"
