"""Where things live under FIRSTHAND_HOME."""

import hashlib
import os
import stat
from pathlib import Path

from firsthand.errors import Refused

INDEXER = "repo-indexer"
AUTHORITY = "memory-authority"
GATE = "recall-gate"
GATEWAY = "mcp-gateway"

# In the order that they start: each needs only those before it.
SERVICES = {
    INDEXER: "firsthand_indexer",
    AUTHORITY: "firsthand_authority",
    GATE: "firsthand_gate",
    GATEWAY: "firsthand_gateway",
}

REMOTE = (AUTHORITY, GATE)
TUNNEL = "tunnel"
PORT = "team-port"
# Callers first, so that none starts again what has just stopped.
STOP_ORDER = (PORT, *reversed(SERVICES), TUNNEL)
MODULES = {
    **SERVICES,
    TUNNEL: "firsthand_gateway.deploy.tunnel",
    PORT: "firsthand_gateway.team.port",
}

# A socket's path holds 108 bytes on Linux and 104 on macOS; the rest is for the file's name.
LONGEST_SOCKET_FOLDER = 70


def current() -> Path:
    named = os.environ.get("FIRSTHAND_HOME") or "~/.firsthand"
    return Path(named).expanduser().resolve()


def folder(home: Path, *names: str) -> Path:
    """A folder under the home, made on first use and closed to other users."""
    path = home.joinpath(*names)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refused(
            f"Cannot make {path}: {error.strerror}.",
            "Point FIRSTHAND_HOME at a folder that you can write to.",
            reason="HOME_UNUSABLE",
        ) from error
    return path


def sockets_of(home: Path, uid: int) -> Path:
    """Where a home's sockets are, on this machine or another."""
    if len(os.fsencode(home / "run")) <= LONGEST_SOCKET_FOLDER:
        return home / "run"
    # Not TMPDIR: agent hosts strip it, and every client must find the same place.
    return Path(f"/tmp/firsthand-{uid}-{_digest(home)}")


def socket_folder(home: Path) -> Path:
    folder(home, "run")
    path = sockets_of(home, os.getuid())
    path.mkdir(mode=0o700, exist_ok=True)
    found = path.lstat()
    if found.st_uid != os.getuid() or not stat.S_ISDIR(found.st_mode):
        raise Refused(
            f"{path} is not a folder of yours, so it cannot hold private sockets.",
            "Remove it, or choose another FIRSTHAND_HOME.",
            reason="HOME_UNUSABLE",
        )
    if stat.S_IMODE(found.st_mode) != 0o700:
        path.chmod(0o700)
    return path


def socket_path(home: Path, service: str) -> Path:
    return socket_folder(home) / f"{service}.sock"


def memory_folder(home: Path) -> Path:
    """It exists once this machine has kept a memory store."""
    return home / "memory"


def store_file(home: Path) -> Path:
    return memory_folder(home) / "memory.sqlite3"


def membership_file(home: Path) -> Path:
    """A member's token, and the certificate that they trust."""
    return home / "keys" / "team.json"


def rooms_file(home: Path) -> Path:
    return home / "rooms" / "rooms.db"


def graphs_folder(home: Path) -> Path:
    return home / "repos"


def graph_folder(home: Path, work_tree: Path) -> Path:
    """Where a work tree's graph is kept. It exists once the work tree has been indexed."""
    return graphs_folder(home) / _digest(work_tree)


def _digest(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
