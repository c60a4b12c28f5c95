"""Which definitions differ between two versions of the repository."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

import pygit2
from pygit2.enums import DiffOption

from firsthand.errors import TimedOut
from firsthand.messages.code import ChangeKind
from firsthand.rpc import context
from firsthand_indexer.analysis.facts import CALLABLE_KINDS, CLASS_KINDS
from firsthand_indexer.analysis.parsing import language_of, parse
from firsthand_indexer.analysis.project import Project
from firsthand_indexer.files.content import read_lines
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.navigation.changes import preamble
from firsthand_indexer.navigation.changes.revisions import Comparison, FilePair
from firsthand_indexer.snapshot.code_view import innermost
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.syntax.text import decode

# Files named for their folder.
PACKAGE_FILES = ("__init__", "index", "mod")


class Change(NamedTuple):
    kind: ChangeKind
    symbol: Symbol
    """As it is now; or as it last was, if it no longer exists."""
    before: Symbol | None
    exists: bool


class _Side(NamedTuple):
    """One version of a file."""

    text: str
    symbols: Sequence[Symbol]


@dataclass
class Changes:
    title: str
    symbols: list[Change] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)
    """The changed files that are not parsed."""
    written: dict[str, Set[int]] = field(default_factory=dict)
    """The lines that the change wrote, in the files that have not changed again since."""
    outdated: int = 0
    """How many of the source files have changed again since."""

    @property
    def present(self) -> list[Symbol]:
        return [each.symbol for each in self.symbols if each.exists]

    @property
    def notes(self) -> Iterator[str]:
        if not self.files:
            yield "There are no " + self.title[0].lower() + self.title[1:] + "."
        elif not (self.symbols or self.other_files):
            yield "Only imports, comments or blank lines changed, which affects no other code."
        if self.outdated:
            yield (
                f"Of its files, {self.outdated:,} now read otherwise. Users and tests are those of "
                "the files as they are; check out its last commit for an exact answer."
            )

    @property
    def removed(self) -> list[Symbol]:
        return [c.symbol for c in self.symbols if c.kind == ChangeKind.REMOVED and not c.exists]


def changes(view: View, comparison: Comparison) -> Changes:
    found = Changes(comparison.title)
    for pair in comparison.files():
        if context.current().remaining() <= 0:
            raise TimedOut("The change is too large to compare in time.", "Give a later `base`.")
        path = pair.path
        if not (path in view.files or pair.after or pair.before):
            continue
        # A file that is on disk and not in the index is ignored or excluded.
        is_source = path in view.sources or (language_of(path) and not (view.root / path).exists())
        if is_source:
            _compare(view, pair, comparison.end is None, found)
        elif comparison.end or not (text := _text(pair.before)) or text != _on_disk(view, path):
            found.other_files.append(path)
            found.files.append(path)
    return found


def _text(blob: pygit2.Blob | None) -> str:
    return (decode(blob.data) or "") if blob else ""


def _on_disk(view: View, path: str) -> str:
    return "\n".join(read_lines(view.root / path))


def _committed(view: View, path: str, blob: pygit2.Blob | None) -> _Side:
    if blob is None:
        return _Side("", ())
    # A module's dotted name depends on which of the folders above it are packages.
    file = PurePosixPath(path)
    markers = {
        (folder / name).with_suffix(file.suffix).as_posix()
        for folder in file.parents
        for name in PACKAGE_FILES
    }
    packages = [parse(each, b"") for each in markers if each != path and each in view.sources]
    project = Project([*packages, parse(path, blob.data)], view.snapshot.configs)
    return _Side(_text(blob), project.resolve(path).symbols)


def _compare(view: View, pair: FilePair, ends_now: bool, found: Changes) -> None:
    path = pair.path
    now = _Side(_on_disk(view, path), view.symbols_in(path))
    is_current = ends_now or _text(pair.after) == now.text
    after = now if is_current else _committed(view, path, pair.after)
    if pair.before and after.symbols and _text(pair.before) == after.text:
        return
    before = _committed(view, path, pair.before)
    patch = pygit2.Patch.create_from(
        before.text.encode(errors="replace"),
        after.text.encode(errors="replace"),
        flag=DiffOption.FORCE_TEXT,
        context_lines=0,
    )
    lines = [line for hunk in patch.hunks for line in hunk.lines if line.content.strip()]
    added = {line.new_lineno for line in lines if line.origin == "+"}
    deleted = {line.old_lineno for line in lines if line.origin == "-"}
    found.files.append(path)
    found.outdated += not is_current
    if is_current:
        found.written[path] = added
    today = {each.id: each for each in now.symbols}
    for kind, symbol, old in _differences(path, before, after, deleted, added):
        current = today.get(symbol.id)
        # A removed overload's id has passed to the next one.
        if kind == ChangeKind.REMOVED and is_current:
            current = None
        found.symbols.append(Change(kind, current or symbol, old, current is not None))


def _differences(
    path: str, before: _Side, after: _Side, deleted: Set[int], added: Set[int]
) -> Iterator[tuple[ChangeKind, Symbol, Symbol | None]]:
    earlier = _counterparts(before.symbols, after.symbols)
    lost, written = set(_holders(path, before, deleted)), set(_holders(path, after, added))
    written.update(_using_other_imports(path, before, after))
    for symbol in after.symbols:
        old = earlier.get(symbol.id)
        if old is None and symbol.id in written:
            yield ChangeKind.ADDED, symbol, None
        elif old and (symbol.id in written or old.id in lost):
            has_signature = symbol.kind in CALLABLE_KINDS
            differs = has_signature and _compact(old.signature) != _compact(symbol.signature)
            yield ChangeKind.SIGNATURE if differs else ChangeKind.CHANGED, symbol, old
        elif old is None and symbol.parent and symbol.line in added:
            yield ChangeKind.ADDED, symbol, None
    kept = {each.id for each in earlier.values()}
    # What lay inside a function is a change to that function.
    inside = {each.id for each in before.symbols if each.kind in CALLABLE_KINDS}
    for old in before.symbols:
        if old.parent in inside:
            inside.add(old.id)
        elif old.id not in kept:
            yield ChangeKind.REMOVED, old, old


def _counterparts(before: Sequence[Symbol], after: Sequence[Symbol]) -> dict[str, Symbol]:
    """For each new definition's id, the old definition. Overloads pair by signature first."""
    waiting: dict[str, list[Symbol]] = {}
    for old in before:
        waiting.setdefault(_unnumbered(old), []).append(old)
    pairs: dict[str, Symbol] = {}
    for exactly in (True, False):
        for new in (each for each in after if each.id not in pairs):
            olds = waiting.get(_unnumbered(new), [])
            if match := next(
                (o for o in olds if not exactly or o.signature == new.signature), None
            ):
                olds.remove(match)
                pairs[new.id] = match
    return pairs


def _holders(path: str, side: _Side, lines: Set[int]) -> Iterator[str]:
    """The definitions that these lines belong to. A function's variables count as the function."""
    if not (lines and side.symbols):
        return
    imports, comments = preamble.import_lines(side.text), preamble.comment_lines(path, side.text)
    functions = [side.symbols[0], *(each for each in side.symbols if each.kind in CALLABLE_KINDS)]
    for line in lines:
        holder, function = innermost(side.symbols, line), innermost(functions, line)
        assert holder and function
        if function.parent:
            yield function.id
            if holder.parent != function.id or holder.kind in CLASS_KINDS:
                yield holder.id
        elif line not in comments and not (line in imports and holder.kind not in CLASS_KINDS):
            yield holder.id


def _using_other_imports(path: str, before: _Side, after: _Side) -> Iterator[str]:
    """The definitions that spell a name whose import was removed, or now has another source."""
    now = preamble.bindings(after.text)
    lost = {word for word, _ in preamble.bindings(before.text) - now}
    if lost and after.symbols:
        spelt = re.compile(rf"(?<![\w$.])(?:{'|'.join(map(re.escape, lost))})(?![\w$])")
        lines = {n for n, line in enumerate(after.text.split("\n"), 1) if spelt.search(line)}
        yield from _holders(path, after, lines)
        if PurePosixPath(path).stem in PACKAGE_FILES:  # Other files take the name from it.
            yield after.symbols[0].id


def _unnumbered(symbol: Symbol) -> str:
    return re.sub(r"#\d+", "", symbol.id)


def _compact(signature: str) -> str:
    return re.sub(r"\s+|,\s*(?=\))", "", signature)
