#!/bin/sh
# Provides Chromium for the tests of the review page: the machine's own, else Debian's.
set -eu

if command -v chromium >/dev/null || command -v google-chrome >/dev/null; then
    exit 0
elif command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends chromium
else
    echo "The tests need Chromium: install it, and put it on the PATH." >&2
    exit 1
fi
