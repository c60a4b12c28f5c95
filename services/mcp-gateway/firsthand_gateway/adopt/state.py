"""What this machine has adopted. For each repository, `adopted/` holds two JSON files.

One is the user's consent, with what was last sent. The other lists the rules' reach, for hooks.
"""

import fcntl
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from firsthand import home as homes
from firsthand.errors import Refused
from firsthand.files import write_atomically
from firsthand.git import git_folders

FOLDER = "adopted"


@dataclass
class Sent:
    """One source, as memory last heard of it."""

    stamp: str = ""
    texts: dict[str, list[str]] = field(default_factory=dict)
    """By a mark that changes with anything in the text: its key, its file and its memory's id."""


@dataclass
class Adoption:
    root: str
    branch: str
    memory_folder: str
    aliases: list[str]
    checkout: str
    """With `aliases`, tells the repository from another that is later cloned to the same path."""
    skipped: list[str] = field(default_factory=list)
    setting: str = ""
    """A hash of the store's epoch and of the settings. With another, everything is sent again."""
    watched: list[str] = field(default_factory=list)
    sources: dict[str, Sent] = field(default_factory=dict)


def path_of(home: Path, root: Path) -> Path:
    """A repository's linked work trees share it."""
    shared = git_folders(root)[1] if (root / ".git").exists() else root
    name = hashlib.sha256(os.fsencode(shared.resolve())).hexdigest()[:16]
    return home / FOLDER / f"{name}.json"


def reach_path(path: Path) -> Path:
    return path.with_suffix(".reach")


def everything(home: Path) -> list[Path]:
    return sorted((home / FOLDER).glob("[!.]*.json"))


def load(path: Path) -> Adoption | None:
    try:
        stored = json.loads(path.read_bytes())
        sources = {name: Sent(**each) for name, each in stored.pop("sources").items()}
        return Adoption(**stored, sources=sources)
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise Refused(
            f"{path} is damaged, so its repository is not followed.",
            "Delete it, and run `firsthand adopt` there again.",
        ) from error


def save(path: Path, adoption: Adoption) -> None:
    write_atomically(path, json.dumps(asdict(adoption)).encode())


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The command and the gateway take turns."""
    homes.folder(path.parent.parent, FOLDER)
    with path.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
