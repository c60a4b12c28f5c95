#!/bin/sh
# Provides OpenSSH's server and client for the tests: the machine's own, else Debian's.
set -eu

if command -v ssh >/dev/null && { command -v sshd >/dev/null || [ -x /usr/sbin/sshd ]; }; then
    exit 0
elif command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends \
        openssh-client openssh-server
else
    echo "The tests need OpenSSH: install its server and its client." >&2
    exit 1
fi
