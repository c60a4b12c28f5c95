"""A real `systemd --user`, in a cgroup and mounts of its own, whatever the machine booted with."""

import os
import shutil
import subprocess
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

from tests.harness import eventually

PROGRAMS = "/usr/lib/systemd:/lib/systemd"
ENTER = 'echo $$ > "$1/cgroup.procs" && exec unshare --mount --cgroup sh -ec "$2" sh "$3"'
# It sees only its own cgroup, and the folder by which it knows that systemd booted the machine.
START = """
mount -t tmpfs tmpfs /run
mkdir -p /run/systemd/system
mount -t tmpfs tmpfs /sys/fs/cgroup
mount -t cgroup2 cgroup2 /sys/fs/cgroup
exec "$1" --user
"""


def of_user(folder):
    """The variables of a user at home in `folder`, who reaches no manager but one started there."""
    return {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder), "DBUS_SESSION_BUS_ADDRESS": ""}


class UserSystemd:
    """Runs for the length of a `with`. It skips the test where the system does not allow it."""

    def __init__(self, folder):
        self.folder = folder
        self._stack = ExitStack()
        self.environment = of_user(folder)

    def __enter__(self):
        program = shutil.which("systemd", path=PROGRAMS) or pytest.skip("needs systemd")
        with ExitStack() as stack:
            process = subprocess.Popen(
                ["sh", "-c", ENTER, "sh", stack.enter_context(_cgroup()), START, program],
                env={"PATH": os.environ["PATH"], **self.environment},
            )
            stack.enter_context(process)
            stack.callback(process.terminate)
            asked = ("is-active", "basic.target")
            eventually(lambda: process.poll() or self.control(*asked, check=False) == "active")
            if process.poll():
                pytest.skip("needs mount and cgroup namespaces")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def reboot(self):
        self.__exit__()
        self.__enter__()

    def control(self, *arguments, check=True):
        return subprocess.run(
            ["systemctl", "--user", *arguments],
            env={**os.environ, **self.environment},
            capture_output=True,
            text=True,
            check=check,
        ).stdout.strip()

    def show(self, unit, name):
        return self.control("show", "--value", f"--property={name}", unit)


@contextmanager
def _cgroup():
    """A new one, below the one that the tests run in."""
    mounts = [each for each in psutil.disk_partitions(all=True) if each.fstype == "cgroup2"]
    try:
        own = Path("/proc/self/cgroup").read_text().rpartition("0::/")[2].strip()
        cgroup = Path(mounts[0].mountpoint, own, f"firsthand-test-{uuid.uuid4().hex}")
        cgroup.mkdir()
    except (OSError, IndexError):
        pytest.skip("needs to make a cgroup")
    try:
        yield cgroup
    finally:
        eventually(lambda: "populated 0" in (cgroup / "cgroup.events").read_text())
        for folder, _, _ in os.walk(cgroup, topdown=False):
            Path(folder).rmdir()
