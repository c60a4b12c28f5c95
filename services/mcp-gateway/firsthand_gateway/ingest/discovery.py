"""Finds the files to read: the hosts' own, or those under the paths that the user named."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from firsthand.errors import BadInput, NotFound, quoted
from firsthand_gateway.ingest.readers import READERS, SUFFIXES

# Other people's documents, and not the user's notes.
VENDORED = {".git", ".tox", "node_modules", "site-packages", "vendor", "third_party"}


@dataclass(frozen=True)
class Found:
    path: Path
    size: int
    modified_ns: int
    named: bool
    """The user named this file itself, so an unknown format is an error and is not skipped."""
    by_host: bool = False
    """A host keeps it as a transcript, so an unknown format is reported."""
    folder: str = ""
    """The project that a hook said it belongs to."""


def find(paths: Iterable[Path] | None) -> list[Found]:
    """Oldest first, so that a conversation is read before its forks."""
    named: set[Path] = set()
    met: list[Path] = []
    if paths is None:
        met += (path for reader in READERS for path in reader.discover())
    for path in paths or ():
        if path.is_dir():
            met += _walk(path)
        elif path.is_file():
            named.add(path.resolve())
        elif path.exists():
            raise BadInput(f"{quoted(path)} is not a file or a folder.", "Save it to a file first.")
        else:
            raise NotFound(f"There is no file or folder {quoted(path)}.", "Check the path.")
    files = named | {path.resolve() for path in met if path.is_file()}
    found = [_described(path, named=path in named, by_host=paths is None) for path in files]
    return sorted(filter(None, found), key=lambda each: (each.modified_ns, each.path))


def _described(path: Path, *, named: bool, by_host: bool) -> Found | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return Found(path, status.st_size, status.st_mtime_ns, named, by_host)


def _walk(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if name not in VENDORED]
        yield from (Path(folder, name) for name in names if name.lower().endswith(SUFFIXES))
