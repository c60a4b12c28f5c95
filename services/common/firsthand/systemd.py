"""Speaks to the user's systemd manager, where there is one."""

import os
import socket
import subprocess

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


def notify_ready() -> None:
    """sd_notify(3). The variable is taken, so that our own children do not report as us."""
    if address := os.environ.pop("NOTIFY_SOCKET", ""):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(b"READY=1", "\0" + address[1:] if address[0] == "@" else address)
