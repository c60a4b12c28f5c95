#!/bin/sh
# Provides a PostgreSQL server for the tests: the machine's own, else conda-forge's in
# .tools/postgresql, else Debian's.
set -eu
tools="$(cd "$(dirname "$0")/../.." && pwd)/.tools/postgresql"

for initdb in "$(command -v initdb || true)" /usr/lib/postgresql/*/bin/initdb "$tools/bin/initdb"; do
    if [ -x "$initdb" ]; then
        exit 0
    fi
done

if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$tools" --channel conda-forge postgresql
elif command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends postgresql
else
    echo "The tests need PostgreSQL: install it, and put initdb on the PATH." >&2
    exit 1
fi
