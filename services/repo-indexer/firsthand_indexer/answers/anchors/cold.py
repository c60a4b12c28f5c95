"""Finds a symbol during the first index, by parsing only the files that may hold it.

Otherwise a memory made in a large repository's first seconds would get its fingerprint later, when
an edit in between can only be told from what git holds (`late`).
"""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from firsthand_indexer.analysis.parsing import is_config, language_of, parse
from firsthand_indexer.analysis.project import Project
from firsthand_indexer.analysis.resolver.index import ancestors
from firsthand_indexer.answers.anchors.checkout import Checkout
from firsthand_indexer.files.content import read_file
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.code_view import Snapshot
from firsthand_indexer.snapshot.store.lookup import Layers, Lookup
from firsthand_indexer.snapshot.store.segment import Reading, pack
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.snapshot.words import Words
from firsthand_indexer.syntax.text import MAX_SOURCE_BYTES

# About a second of parsing. A commoner name waits for the index.
MOST_FILES = 25

_IN_FILE = re.compile(r"(?P<path>[\w./-]+\.\w+):")


def find(checkout: Checkout, target: str) -> Symbol | None:
    """The symbol, if a user's spelling means exactly one."""
    paths = _holders(checkout, target)
    if not 0 < len(paths) <= MOST_FILES:
        return None
    contents = _read(checkout.root, {*paths, *_surroundings(checkout.root, paths)})
    project = Project(
        [parse(path, content) for path, content in contents.items() if language_of(path)],
        {path: content for path, content in contents.items() if is_config(path)},
    )
    unread = Reading("", "", (), skipped=False)
    parsed = {path: pack(project.resolve(path), unread) for path in paths if path in contents}
    snapshot = Snapshot(parsed.keys(), parsed, layers=Layers.over(Lookup(), parsed))
    found = View(checkout.root, snapshot, words=Words(checkout.root)).matches(target)
    return found[0] if len(found) == 1 else None


def _holders(checkout: Checkout, target: str) -> list[str]:
    """The source files that spell the last part of a name and, if they are many, its owner."""
    if place := _IN_FILE.match(target):
        return (
            [place["path"]]
            if checkout.content(place["path"]) and language_of(place["path"])
            else []
        )
    *owners, name = ["", *re.findall(r"\w+", target.partition("(")[0])]
    paths = _spelling(checkout, name) if name else []
    if len(paths) > MOST_FILES and (owner := owners[-1]):
        with_owner = set(_spelling(checkout, owner))
        return [path for path in paths if path in with_owner or owner in path]
    return paths


def _spelling(checkout: Checkout, word: str) -> list[str]:
    found = checkout.git("grep", "--no-index", "--exclude-standard", "-zlwIF", "-e", word)
    return [path for path in found if language_of(path)]


def _surroundings(root: Path, paths: list[str]) -> set[str]:
    """The files above them that decide their dotted names."""
    found: set[str] = set()
    for folder in {folder for path in paths for folder in ancestors(path)}:
        with suppress(OSError):
            names = [each.name for each in (root / folder).iterdir()]
            wanted = (name for name in names if name == "__init__.py" or is_config(name))
            found.update(f"{folder}/{name}".lstrip("/") for name in wanted)
    return found


def _read(root: Path, paths: set[str]) -> dict[str, bytes]:
    contents = {}
    for path in paths:
        with suppress(OSError):
            contents[path] = read_file(root / path, MAX_SOURCE_BYTES)
    return contents
