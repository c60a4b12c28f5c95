"""Speaks to the user's systemd manager, where there is one."""

import os
import socket
import subprocess
from contextlib import suppress

CONTROL_SECONDS = 30


def unit(name: str, kind: str = "service") -> str:
    return f"firsthand-{name}.{kind}"


def control(*arguments: str) -> bool:
    """Runs `systemctl --user`, and returns whether it worked."""
    # Agent hosts strip the variable by which systemctl finds the manager.
    environment = {"XDG_RUNTIME_DIR": f"/run/user/{os.getuid()}", **os.environ}
    try:
        subprocess.run(
            ["systemctl", "--user", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=CONTROL_SECONDS,
            env=environment,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return True


class Notifier:
    """sd_notify(3). The variables are taken, so that our own children do not report as us."""

    def __init__(self) -> None:
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self.watchdog_seconds = int(os.environ.pop("WATCHDOG_USEC", 0)) / 1e6
        """How long systemd waits for a sign of life; 0 where it asks for none."""

    def send(self, state: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.sendto(state.encode(), self._address)
