#!/bin/sh
# Provides axe-core, which checks the review page's accessibility, in .tools/axe.
set -eu
tools="$(cd "$(dirname "$0")/../.." && pwd)/.tools/axe"

if [ ! -f "$tools/node_modules/axe-core/axe.min.js" ]; then
    mkdir -p "$tools"
    npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$tools" axe-core@4
fi
