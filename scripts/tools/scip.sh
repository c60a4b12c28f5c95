#!/bin/sh
# Provides scip-python and scip-typescript for the tests, in .tools/scip.
set -eu
tools="$(cd "$(dirname "$0")/../.." && pwd)/.tools/scip"

if [ -x "$tools/node_modules/.bin/scip-python" ] && [ -x "$tools/node_modules/.bin/scip-typescript" ]; then
    exit 0
fi
if ! command -v npm >/dev/null; then
    echo "The tests need Node.js: install it, and put npm on the PATH." >&2
    exit 1
fi
mkdir -p "$tools"
npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$tools" \
    @sourcegraph/scip-python@0.6.6 @sourcegraph/scip-typescript@0.4.0
