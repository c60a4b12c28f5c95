"""Which definitions differ between the last commit and the files as they are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import pygit2
from pygit2.enums import DiffOption

from firsthand.errors import Refused
from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.analysis.parsing import language_of, parse
from firsthand_indexer.analysis.project import Project
from firsthand_indexer.answers.code.folders import PACKAGE_FILES
from firsthand_indexer.answers.code.text import source_of
from firsthand_indexer.files.ignore import repository_at
from firsthand_indexer.model.nodes import CODE, Link
from firsthand_indexer.model.symbols import CONFIDENCE, REFERENCES, RESOLVED, Symbol
from firsthand_indexer.snapshot.code_view import innermost
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.syntax.text import decode


@dataclass
class Changes:
    changed: list[Symbol] = field(default_factory=list)
    removed: list[Symbol] = field(default_factory=list)
    """As they were committed."""
    other_files: list[str] = field(default_factory=list)
    """Changed files that are not parsed."""


def changes(view: View) -> Changes:
    repository = repository_at(view.root)
    if repository is None:
        raise Refused(
            f"{view.root} is not a git repository, so it has no uncommitted changes.",
            "Name a symbol or a file.",
            reason="NOT_A_GIT_REPOSITORY",
        )
    found = Changes()
    for path in _changed_paths(repository):
        committed = _committed(repository, path)
        if path in view.sources or (committed and language_of(path) and path not in view.files):
            _compare(view, path, committed, found)
        elif path in view.files or committed:
            found.other_files.append(path)
    return found


def dangling_uses(view: View, removed: Sequence[Symbol]) -> list[Link]:
    """Lines that still spell a removed name and resolve to nothing of that name.

    The edges went with the definition, so these are guesses. A file counts only if it also spells
    the name of what held the definition, or lies beside it.
    """
    by_name: dict[str, list[Symbol]] = {}
    for symbol in removed:
        by_name.setdefault(symbol.name, []).append(symbol)
    if not by_name:
        return []
    names = re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, by_name))})(?![\w$])")
    return [
        link
        for path in sorted(view.sources)
        if names.search(text := source_of(view.root, path))
        for link in _mentions(view, path, text, names, by_name)
    ]


def _changed_paths(repository: pygit2.Repository) -> list[str]:
    try:
        return sorted(repository.status(untracked_files="all", ignored=False))
    except (pygit2.GitError, OSError) as error:
        cause = f"git's state cannot be read ({error})."
        raise Refused(cause, "Name a symbol or a file.", reason="GIT_UNREADABLE") from error


def _committed(repository: pygit2.Repository, path: str) -> bytes:
    try:
        blob = repository.head.peel(pygit2.Tree)[path]
    except (KeyError, ValueError, pygit2.GitError):
        return b""
    return blob.data if isinstance(blob, pygit2.Blob) else b""


def _symbols_as_committed(view: View, path: str, committed: bytes) -> Sequence[Symbol]:
    # A module's dotted name depends on which of the folders above it are packages.
    file = PurePosixPath(path)
    markers = {
        (folder / name).with_suffix(file.suffix).as_posix()
        for folder in file.parents
        for name in PACKAGE_FILES
    }
    packages = [parse(each, b"") for each in (markers & view.sources) - {path}]
    project = Project([*packages, parse(path, committed)], view.snapshot.configs)
    return project.resolve(path).symbols


def _compare(view: View, path: str, committed: bytes, found: Changes) -> None:
    now = view.symbols_in(path)
    before = _symbols_as_committed(view, path, committed) if committed else ()
    patch = pygit2.Patch.create_from(
        (decode(committed) or "").encode(errors="replace"),
        source_of(view.root, path).encode(errors="replace"),
        flag=DiffOption.FORCE_TEXT,
        context_lines=0,
    )
    touched = set()
    for line in (line for hunk in patch.hunks for line in hunk.lines if line.content.strip()):
        side, number = (now, line.new_lineno) if line.origin == "+" else (before, line.old_lineno)
        if line.origin in "+-" and (holder := innermost(side, number)):
            touched.add(holder.id)
    present = {symbol.id for symbol in now}
    callables = {symbol.id for symbol in before if symbol.kind in CALLABLE_KINDS}
    found.changed += [symbol for symbol in now if symbol.id in touched]
    found.removed += [s for s in before if s.id not in present and s.parent not in callables]


def _mentions(
    view: View, path: str, text: str, names: re.Pattern[str], by_name: dict[str, list[Symbol]]
) -> Iterator[Link]:
    symbols = view.symbols_in(path)
    explained = {(each.line, each.name) for each in symbols}
    for link in view.edges_of(path):
        if link.confidence >= RESOLVED and (target := view.symbol(link.target)):
            explained.add((link.line, target.name))
    for number, line in enumerate(text.split("\n"), 1):
        for name in dict.fromkeys(names.findall(line)):
            gone = next((each for each in by_name[name] if _may_use(path, text, each)), None)
            if gone and (number, name) not in explained and (holder := innermost(symbols, number)):
                confidence = CONFIDENCE["name"]
                yield Link(
                    holder.id, gone.symbol, REFERENCES, CODE, "removed", confidence, path, number
                )


def _may_use(path: str, text: str, gone: Symbol) -> bool:
    if language_of(path) is not language_of(gone.path):
        return False
    home = PurePosixPath(gone.path)
    holders = {home.stem, home.parent.name, *gone.symbol.split(".")[-2:-1]} - {"", *PACKAGE_FILES}
    return PurePosixPath(path).parent == home.parent or any(each in text for each in holders)
