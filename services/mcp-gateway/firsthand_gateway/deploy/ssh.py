"""The two things asked of the memory host over SSH: where its sockets are, and to forward them."""

import re
import shlex
import subprocess
from pathlib import Path

from firsthand import home as homes
from firsthand.config import Server
from firsthand.errors import Unavailable

ASK_SECONDS = 30
OPTIONS = {
    "BatchMode": "yes",
    "ConnectTimeout": "10",
    # After sleep or a change of network, a dead connection is noticed in 15 seconds.
    "ServerAliveInterval": "5",
    "ServerAliveCountMax": "3",
    # A shared connection would outlive this process, and keep its forwardings.
    "ControlPath": "none",
    "ExitOnForwardFailure": "yes",
    "StreamLocalBindUnlink": "yes",
    "StreamLocalBindMask": "0177",
    "RequestTTY": "no",
}
# A login shell may print before this does, so the answer is marked.
WHERE = 'cd && cd "${1:-${FIRSTHAND_HOME:-.firsthand}}" && echo "firsthand $(id -u) $(pwd -P)"'
SSH_FAILED = 255


def find_sockets(server: Server, remote_home: str = "") -> Path:
    answer = _ask(server, WHERE, remote_home.removeprefix("~/"))
    if not (found := re.search(r"^firsthand (\d+) (/.*)$", answer.stdout, re.MULTILINE)):
        raise Unavailable(
            f"{server.host} has no Firsthand home at {remote_home or '~/.firsthand'}.",
            "Run `firsthand setup server` there, or name its home with --memory-home.",
        )
    return homes.sockets_of(Path(found[2]), int(found[1]))


def has_socket(server: Server, service: str) -> bool:
    return _ask(server, 'test -S "$1"', f"{server.sockets}/{service}.sock").returncode == 0


def forwarding(server: Server, here: Path, there: Path) -> list[str]:
    pairs = (
        f"{_escaped(here / f'{service}.sock')}:{_escaped(there / f'{service}.sock')}"
        for service in homes.REMOTE
    )
    return _command(server, "-N", *(f"-L{pair}" for pair in pairs))


def last_words(stderr: str) -> str:
    lines = stderr.strip().splitlines()
    return lines[-1].rstrip(".") if lines else "the connection ended"


def _command(server: Server, *flags: str) -> list[str]:
    # ssh keeps the first value that it is given, so the user's own come before ours.
    ours = (f"-o{name}={value}" for name, value in OPTIONS.items())
    return ["ssh", *server.ssh_options, *ours, *flags, "--", server.host]


def _ask(server: Server, script: str, argument: str) -> subprocess.CompletedProcess[str]:
    command = [*_command(server), shlex.join(["sh", "-c", script, "sh", argument])]
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=ASK_SECONDS,
            check=False,
        )
        if done.returncode != SSH_FAILED:
            return done
        cause = last_words(done.stderr)
    except subprocess.TimeoutExpired:
        cause = "it did not answer"
    except FileNotFoundError:
        cause = "ssh is not installed"
    raise Unavailable(
        f"Cannot reach {server.host}: {cause}.",
        f"`ssh {server.host}` must work with a key, and ask nothing.",
        reason="MEMORY_UNREACHABLE",
    )


def _escaped(path: Path) -> str:
    """In a forwarding, a colon separates and a percent sign expands."""
    return re.sub(r"([\\:])", r"\\\1", str(path)).replace("%", "%%")
