#!/bin/sh
# Provides a MariaDB server for the tests: the one on the PATH, else Debian's, unpacked into
# .tools/mariadb. Nothing is installed on the machine, and no server is started.
set -eu
tools="$(cd "$(dirname "$0")/../.." && pwd)/.tools/mariadb"

if command -v mariadbd >/dev/null || [ -x "$tools/usr/sbin/mariadbd" ]; then
    exit 0
fi
if ! command -v apt-get >/dev/null; then
    echo "The tests need MariaDB: install it, and put mariadbd on the PATH." >&2
    exit 1
fi

work="$tools.new"
rm -rf "$work"
mkdir -p "$work/debs" "$work/lists/partial"
cd "$work/debs"
# Package lists of its own let this run without root, and where the machine's are out of date.
apt() {
    apt-get -qq -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/debs" \
        -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" "$@"
}
apt update
wanted="mariadb-server-core mariadb-client-core"
missing=$(apt --simulate --no-install-recommends install $wanted | awk '/^Inst/ {print $2}')
apt download $(printf '%s\n' $wanted $missing | sort -u)
for package in *.deb; do
    dpkg-deb --extract "$package" "$work"
done
cd /
rm -rf "$work/debs" "$work/lists" "$tools"
mv "$work" "$tools"
