"""Lines that may use a symbol though no edge says so. They keep a short answer from misleading."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from firsthand.messages.code import CodeResult
from firsthand_indexer.analysis.facts import CALLABLE_KINDS, MEMBER_KINDS, is_test_path
from firsthand_indexer.analysis.resolver.index import leaves_unresolved
from firsthand_indexer.answers.code import text
from firsthand_indexer.answers.code.text import Hit
from firsthand_indexer.model.nodes import Link
from firsthand_indexer.model.symbols import RESOLVED, Symbol
from firsthand_indexer.navigation.reach import with_members
from firsthand_indexer.snapshot.view import View

DERIVATION = "spelling"
# Below every guess that is an edge.
CONFIDENCE = 0.2
# Choices, not fitted values: a name that is in more places says little about any of them.
MOST_FILES = 30
MOST_LINES = 100

_AFTER_A_DOT = r"(?:\.|->|::)\s*"
_CALLED = r"\s*\("
_CALLED_MEMBER = re.compile(rf"{_AFTER_A_DOT}(\w+){_CALLED}")


class Mentions(NamedTuple):
    hits: Sequence[Hit] = ()
    notes: Sequence[str] = ()


def of_member(view: View, symbol: Symbol, *, calls_only: bool = False) -> Mentions:
    """Where a member of the symbol's name is taken from a value of unknown type."""
    if symbol.kind not in MEMBER_KINDS:
        return Mentions()
    name, parsed = symbol.name.removeprefix("$"), view.snapshot.parsed
    has_one = leaves_unresolved(parsed[symbol.path].reading.language, symbol.name)
    paths = [path for path, segment in parsed.items() if has_one(segment.reads)]
    if len(paths) > MOST_FILES:
        note = f"{len(paths):,} files use a `{name}` of a value whose type is unknown"
        return Mentions(notes=[f"{note}, so some uses may be missing. {text.HOW_TO_SEARCH}."])
    ending = _CALLED if calls_only and symbol.kind in CALLABLE_KINDS else r"\b"
    pattern = re.compile(rf"{_AFTER_A_DOT}({re.escape(name)}){ending}")
    hits: list[Hit] = []
    for path in sorted(paths, key=lambda path: (is_test_path(path), path)):
        source = text.source_of(view.root, path)
        offsets = (found.start(1) for found in pattern.finditer(source))
        hits += text.hits_in(path, source, offsets)
    return Mentions(_unexplained(hits, _uses_of_namesakes(view, symbol), {symbol.id}))


def of_unused(view: View, symbol: Symbol) -> Mentions:
    """Where a name that no code uses is written, as in a template or as a setting's key."""
    if symbol.is_test or not symbol.parent or symbol.name.startswith("__"):
        return Mentions()
    hits = list(islice(text.spellings(view, symbol.name), MOST_LINES + 1))
    if hits[MOST_LINES:]:
        return Mentions(notes=[f"Its name is on over {MOST_LINES} lines. {text.HOW_TO_SEARCH}."])
    defined = {(each.path, each.line) for each in view.named(symbol.name)}
    hits = [hit for hit in hits if (hit.path, hit.line) not in defined]
    return Mentions(_unexplained(hits, _uses_of_namesakes(view, symbol), ()))


def called_by(view: View, symbol: Symbol) -> Mentions:
    """A function's calls on values of unknown type, where the repository has such a method."""
    if symbol.kind not in CALLABLE_KINDS:
        return Mentions()
    segment, source = view.snapshot.parsed[symbol.path], text.source_of(view.root, symbol.path)
    sizes = [len(line) + 1 for line in source.split("\n", symbol.end_line)]
    body = (sum(sizes[: symbol.start_line - 1]), sum(sizes[: symbol.end_line]))
    offsets = (
        found.start(1)
        for found in _CALLED_MEMBER.finditer(source, *body)
        if leaves_unresolved(segment.reading.language, found[1])(segment.reads)
        and any(each.kind == "method" for each in view.named(found[1]))
    )
    hits = list(text.hits_in(symbol.path, source, offsets))
    links = [link for each in with_members(view, [symbol]) for link in view.edges_out(each.id)]
    return Mentions(_unexplained(hits, links, {link.target for link in links}))


def results(view: View, hits: Iterable[Hit]) -> tuple[CodeResult, ...]:
    guess = partial(replace, derivation=DERIVATION, confidence=CONFIDENCE)
    return tuple(map(guess, map(text.describer(view), hits)))


def _uses_of_namesakes(view: View, symbol: Symbol) -> Iterator[Link]:
    for namesake in view.named(symbol.name):
        yield from view.edges_in(namesake.id)


def _unexplained(hits: Sequence[Hit], links: Iterable[Link], listed: Collection[str]) -> list[Hit]:
    """One for each line, without those that are resolved, or are guesses already `listed`."""
    explained = {
        (link.path, link.line, link.column)
        for link in (links if hits else ())
        if link.confidence >= RESOLVED or link.target in listed
    }
    left = (hit for hit in hits if (hit.path, hit.line, hit.column) not in explained)
    return list({(hit.path, hit.line): hit for hit in left}.values())
