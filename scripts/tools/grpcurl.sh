#!/bin/sh
# Provides grpcurl for the tests: the machine's own, else conda-forge's in .tools/grpcurl.
set -eu
tools="$(cd "$(dirname "$0")/../.." && pwd)/.tools/grpcurl"

if command -v grpcurl >/dev/null || [ -x "$tools/bin/grpcurl" ]; then
    exit 0
elif command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$tools" --channel conda-forge grpcurl
else
    echo "Without grpcurl or micromamba, the test of a client in another language is skipped." >&2
fi
