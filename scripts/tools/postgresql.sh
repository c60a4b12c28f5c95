#!/bin/sh
# Provides a PostgreSQL server with pgvector for the tests: the machine's own, else conda-forge's
# in .tools/postgresql, else Debian's. Filtered searches need pgvector 0.8, for iterative scans.
set -eu
tools="$(cd "$(dirname "$0")/../.." && pwd)/.tools/postgresql"

provided() {
    for config in "$tools/bin/pg_config" "$(command -v pg_config || true)" \
        /usr/lib/postgresql/*/bin/pg_config; do
        if [ -x "$config" ] && [ -x "$("$config" --bindir)/initdb" ] &&
            ls "$("$config" --sharedir)"/extension/vector--*0.8.0.sql >/dev/null 2>&1; then
            return 0
        fi
    done
    return 1
}

if provided; then
    exit 0
elif command -v micromamba >/dev/null; then
    rm -rf "$tools"
    micromamba create --yes --quiet --prefix "$tools" --channel conda-forge postgresql 'pgvector>=0.8'
elif command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get -qq update
    apt-get -qq install --no-install-recommends postgresql
    version="$(ls /usr/lib/postgresql | sort -n | tail -n 1)"
    apt-get -qq install --no-install-recommends "postgresql-$version-pgvector" || true
fi

if ! provided; then
    echo "The tests need PostgreSQL with pgvector 0.8 or later: install both and put pg_config" \
        "on the PATH, or install micromamba." >&2
    exit 1
fi
