"""All files' facts, and a reader of them that records what it was asked.

A file is resolved through a reader of its own, and what files share is worked out from a blank
start. So a result cannot depend on the order of resolution, and it stays true until the answer to
one of its questions changes. `answers` lists the answers that a file gives.
"""

from __future__ import annotations

import sys
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from operator import methodcaller
from typing import Any, TypeVar

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Definition, FileFacts

from .values import Named

Question = tuple[str, ...]
T = TypeVar("T")

# A binary search for one question costs about as much as unpacking so many.
_STEPS_OF_A_SEARCH = 24

_WORD = array("I").itemsize

_as_bytes = methodcaller("encode", "utf-8", "replace")


def fingerprints(questions: Iterable[Question]) -> Iterator[int]:
    """The same in every process. A collision only resolves a file again for nothing."""
    return map(zlib.crc32, map(_as_bytes, map("\0".join, questions)))


def _packed(fingerprint: int) -> bytes:
    return array("I", [fingerprint]).tobytes()


def leaves_unresolved(language: str, name: str) -> Callable[[bytes], bool]:
    """Tells from a file's `reads` whether it takes a member of this name from an unknown value."""
    mark = _packed(*fingerprints([(language, name)]))

    def test(reads: bytes) -> bool:
        count = int.from_bytes(reads[:_WORD], sys.byteorder)
        return reads.find(mark, _WORD, _WORD * (1 + count)) >= 0

    return test


@dataclass(frozen=True)
class Change:
    """The files that an update replaced, and the questions that it gave new answers to."""

    paths: frozenset[str]
    questions: frozenset[int]

    def affects(self, path: str, reads: bytes) -> bool:
        """Whether a file whose resolution had these `reads` must be resolved again."""
        if path in self.paths:
            return True
        numbers = memoryview(reads).cast("I")
        if len(self.questions) * _STEPS_OF_A_SEARCH >= len(numbers):
            return not self.questions.isdisjoint(numbers)
        first, last = 1 + numbers[0], len(numbers) - 1  # The questions asked, which are sorted.
        return any(
            numbers[min(bisect_left(numbers, each, first), last)] == each for each in self.questions
        )


def ancestors(path: str) -> Iterator[str]:
    """The folders above a path, nearest first. The last is the root, the empty string."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def _is_findable(definition: Definition) -> bool:
    return bool(definition.key) and not definition.flags & facts.LOCAL


class Index:
    def __init__(self, files: Iterable[FileFacts]) -> None:
        self.files: dict[str, FileFacts] = {}
        self.folders: dict[str, int] = {}  # How many files each holds, at any depth.
        self.listings: dict[str, set[str]] = {}
        self.providers: dict[str, set[str]] = {}
        self.names: dict[str, dict[str, list[tuple[str, str]]]] = {}
        # What `Reader.shared` has worked out since the last change, and what that read.
        self.shared: dict[Hashable, tuple[Any, tuple[int, ...]]] = {}
        for file in files:
            self.add(file)

    def add(self, file: FileFacts) -> None:
        path = file.path
        self.files[path] = file
        for folder in ancestors(path):
            self.folders[folder] = self.folders.get(folder, 0) + 1
        self.listings.setdefault(path.rpartition("/")[0], set()).add(path)
        for tag in file.provides:
            self.providers.setdefault(tag, set()).add(path)
        names = self.names.setdefault(file.language, {})
        for definition in filter(_is_findable, file.definitions):
            names.setdefault(definition.name, []).append((path, definition.key))

    def remove(self, file: FileFacts) -> None:
        path = file.path
        del self.files[path]
        for folder in ancestors(path):
            self.folders[folder] -= 1
        self.listings[path.rpartition("/")[0]].remove(path)
        for tag in file.provides:
            self.providers[tag].remove(path)
        names = self.names[file.language]
        for name in {each.name for each in file.definitions if _is_findable(each)}:
            names[name] = [entry for entry in names[name] if entry[0] != path]

    def replace(self, path: str, new: FileFacts | None) -> set[Question]:
        """Add, replace or remove a file, and return the questions whose answers changed."""
        old = self.files.get(path)
        existed = {folder: bool(self.folders.get(folder)) for folder in ancestors(path)}
        if old:
            self.remove(old)
        if new:
            self.add(new)
        before, after = answers(old) if old else {}, answers(new) if new else {}
        changed = {
            each for each in before.keys() | after.keys() if before.get(each) != after.get(each)
        }
        changed.update(
            ("folder", folder)
            for folder in existed
            if existed[folder] != bool(self.folders.get(folder))
        )
        return changed


class Reader:
    """The only way from one file's resolution to other files."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._asked: set[Question] = set()
        self._borrowed: set[int] = set()
        self._unresolved: set[Question] = set()
        self.ask = self._asked.add

    def reads(self) -> bytes:
        """The unresolved members come first, after their count: each `callers` searches those."""
        members = sorted(fingerprints(self._unresolved))
        questions = sorted(self._borrowed.union(fingerprints(self._asked)))
        return array("I", [len(members), *members, *questions]).tobytes()

    def leave_unresolved(self, language: str, name: str) -> None:
        self._unresolved.add((language, name))

    def shared(self, key: Hashable, work: Callable[[Reader], T]) -> T:
        """An answer that many files need, worked out once. It must depend on the key alone."""
        known = self._index.shared.get(key)
        if known is None:
            reader = Reader(self._index)
            answer = work(reader)
            known = self._index.shared[key] = (
                answer,
                (*reader._borrowed, *fingerprints(reader._asked)),
            )
        self._borrowed.update(known[1])
        result: T = known[0]
        return result

    def file(self, path: str) -> FileFacts | None:
        """The file, if it exists. Read its parts through the methods below."""
        self.ask(("file", path))
        return self._index.files.get(path)

    def is_folder(self, path: str) -> bool:
        self.ask(("folder", path))
        return bool(self._index.folders.get(path))

    def listing(self, folder: str) -> list[str]:
        """The source files directly in a folder; the root is the empty string."""
        self.ask(("listing", folder))
        return sorted(self._index.listings.get(folder, ()))

    def providers(self, tag: str) -> list[str]:
        """The files whose `provides` holds a tag."""
        self.ask(("tag", tag))
        return sorted(self._index.providers.get(tag, ()))

    def is_provided(self, tag: str) -> bool:
        self.ask(("tag", tag))
        return bool(self._index.providers.get(tag))

    def tags(self, file: FileFacts) -> tuple[str, ...]:
        self.ask(("tags", file.path))
        return file.provides

    def export(self, file: FileFacts, name: str) -> int | None:
        self.ask(("export", file.path, name))
        return file.exports.get(name)

    def wildcards(self, file: FileFacts) -> tuple[int, ...]:
        self.ask(("wildcards", file.path))
        return file.wildcards

    def definition(self, file: FileFacts, key: str) -> Named | None:
        """A definition, of which the name, kind, parent and flags may then be used."""
        self.ask(("definition", file.path, key))
        definition = file.by_key.get(key)
        return definition and Named(file.path, key, (), file, definition)

    def details(self, named: Named) -> Definition:
        """The same, of which the value, bases and type parameters may be used too."""
        self.ask(("details", named.path, named.key))
        return named.definition

    def children(self, owner: Named, name: str) -> list[Named]:
        """The definitions of one name directly inside another."""
        found: list[Named] = []
        key = first = f"{owner.key}.{name}" if owner.key else name
        while child := self.definition(owner.file, key):
            found.append(child)
            key = f"{first}#{len(found) + 1}"
        return found

    def all_children(self, owner: Named) -> list[Named]:
        """Everything defined directly inside another definition, by key."""
        self.ask(("children", owner.path, owner.key))
        keys = sorted(each.key for each in owner.file.definitions[1:] if each.parent == owner.key)
        return [child for key in keys if (child := self.definition(owner.file, key))]

    def named(self, language: str, name: str, at_most: int | None = None) -> list[Named]:
        """A language's definitions of a name, but for local ones; none if there are too many."""
        self.ask(("name", language, name))
        entries = self._index.names.get(language, {}).get(name, ())
        if at_most is not None and len(entries) > at_most:
            return []
        files = self._index.files
        return [
            Named(path, key, (), files[path], files[path].by_key[key])
            for path, key in sorted(entries)
        ]


def answers(file: FileFacts) -> dict[Question, object]:
    """For each question that a file bears on, its part of the answer, free of positions."""
    path = file.path
    given: dict[Question, object] = {
        ("file", path): True,
        ("listing", path.rpartition("/")[0]): True,
        ("tags", path): file.provides,
        ("wildcards", path): _outline(file, file.wildcards),
    }
    for tag in file.provides:
        given["tag", tag] = True
    for name, expression in file.exports.items():
        given["export", path, name] = _outline(file, (expression,))
    groups: dict[Question, set[Hashable]] = {}
    for each in file.definitions:
        head = (each.key, each.name, each.kind, each.parent, each.flags)
        roots = (each.value, *each.bases, *each.type_parameters)
        given["definition", path, each.key] = head
        given["details", path, each.key] = (len(each.bases), _outline(file, roots))
        groups.setdefault(("children", path, each.parent), set()).add(each.key)
        if _is_findable(each):
            groups.setdefault(("name", file.language, each.name), set()).add(head)
    return {**given, **groups}


def _outline(file: FileFacts, roots: tuple[int, ...]) -> list[object]:
    """The expressions reachable from `roots`, renumbered so that their indexes do not show."""
    order = list(dict.fromkeys(roots))
    numbers = {index: number for number, index in enumerate(order)}
    outline: list[object] = [[numbers[root] for root in roots]]
    for index in order:
        operator, text, *operands = file.expressions[index]
        for operand in operands:
            if operand not in numbers:
                numbers[operand] = len(order)
                order.append(operand)
        outline.append((operator, text, *[numbers[operand] for operand in operands]))
    return outline
