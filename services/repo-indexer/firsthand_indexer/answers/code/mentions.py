"""Lines that may use a symbol though no edge says so. They keep a short answer from misleading."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, compress
from typing import NamedTuple, overload

import numpy
from numpy.typing import NDArray

from firsthand.messages.code import CodeResult
from firsthand.messages.common import State
from firsthand_indexer.analysis.facts import CALLABLE_KINDS, is_test_path
from firsthand_indexer.analysis.parsing import language_of
from firsthand_indexer.analysis.resolver.index import leaves_unresolved
from firsthand_indexer.answers.code import text
from firsthand_indexer.answers.code.text import Hit
from firsthand_indexer.model.nodes import Link
from firsthand_indexer.model.symbols import CALLS, REFERENCES, Symbol, symbol_id
from firsthand_indexer.navigation.reach import (
    is_component,
    is_constructor,
    overridden,
    with_members,
)
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.snapshot.words import PATIENCE_SECONDS, Form, Spellings

DERIVATION = "spelling"
# Below every guess that is an edge.
CONFIDENCE = 0.2
# Each name costs a look-up, and a whole folder has thousands.
MOST_NAMES = 200

# A line's rank is its `Form` plus these, and the lowest comes first. They are choices, not fitted.
IN_A_TEST = 1
FAR_FROM_ITS_OWNER = 2  # The file uses neither the symbol's class nor its module.
IN_ANOTHER_LANGUAGE = 3
IN_PROSE = 6

_PROSE = re.compile(
    r"(^|/)docs?/|\.(md|mdx|rst|txt|adoc|pot?|lock|map|svg|snap|csv|tsv|log)$|[.-](min|lock)\.",
    re.IGNORECASE,
)
# One name, such as `run`, `$count`, `valid?` or `my-button`, and not a title or an operator.
_NAME = re.compile(r"[$#@~]*\w[\w$-]*[?!=]?")
_CALLED_MEMBER = re.compile(r"(?:\.|->|::)\s*(\w+)\s*\(")

_Found = tuple[str, Spellings, Symbol]  # A name, its lines, and whose it is.


class Mentions(NamedTuple):
    hits: Sequence[Hit] = ()
    notes: Sequence[str] = ()
    complete: bool = False  # Whether every text file was searched for every name.


def of(view: View, symbol: Symbol, listed: Iterable[Link]) -> Mentions:
    """The lines that spell a symbol's name and that nothing explains, but for those `listed`."""
    known = [(symbol.name, _through_a_base(view, symbol), symbol)]
    if symbol.name == "initialize" and symbol.path.endswith(".rb"):
        known.append(("new", _built_at_run_time(view), symbol))
    return _search(view, [symbol], listed, known)


def of_changes(view: View, changed: Sequence[Symbol], listed: Iterable[Link]) -> Mentions:
    """The same for each definition that other code may name. No use of any of them is a mention."""
    functions = {each.id for each in changed if each.kind in CALLABLE_KINDS}
    named = [each for each in changed if not (each.parent in functions or each.is_test)]
    uses = (link for each in named for link in view.edges_in(each.id))
    return _search(view, named, chain(listed, uses), [])


def _search(
    view: View, symbols: Sequence[Symbol], listed: Iterable[Link], known: list[_Found]
) -> Mentions:
    names = {name: each for each in symbols for name in _spelled_as(view, each)}
    if not names:
        return Mentions()
    notes = list(_catch_up(view))
    if len(names) > MOST_NAMES:
        notes.append(f"Mentions were looked for only of {MOST_NAMES} of its {len(names):,} names.")
    found = [(name, view.words.find(name), names[name]) for name in list(names)[:MOST_NAMES]]
    found = [each for each in found + known if len(each[1].lines)]
    is_complete = not notes and view.state != State.STALE
    segments = map(view.snapshot.parsed.get, (each.path for each in names.values()))
    if any(each and each.reading.language == "cpp" for each in segments):
        notes.append(
            "C++ is matched by name, so its uses are guesses unless a SCIP index has them."
        )
    return Mentions(_Ranked(view, found, listed) if found else (), notes, complete=is_complete)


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
    links = (link for each in with_members(view, [symbol]) for link in view.edges_out(each.id))
    linked = {(link.line, link.column) for link in links}
    hits = text.hits_in(symbol.path, source, offsets)
    return Mentions(list({hit.line: hit for hit in hits if hit[1:3] not in linked}.values()))


def results(view: View, hits: Iterable[Hit]) -> tuple[CodeResult, ...]:
    guess = partial(replace, derivation=DERIVATION, confidence=CONFIDENCE)
    return tuple(map(guess, map(text.describer(view), hits)))


def _spelled_as(view: View, symbol: Symbol) -> Iterator[str]:
    """The names that a use of a symbol may spell."""
    if symbol.name == "default":  # An export that its importers name, mostly after its file.
        symbol = view.symbol(symbol_id(symbol.path)) or symbol
    if _NAME.fullmatch(symbol.name):
        yield symbol.name
    if is_component(symbol):  # Markup also spells `OrderRow` as `order-row`.
        yield re.sub(r"(?<=.)(?=[A-Z])", "-", symbol.name).lower()
    if is_constructor(symbol) and (owner := view.symbol(symbol.parent)):
        yield from _spelled_as(view, owner)


def _catch_up(view: View) -> Iterator[str]:
    """Has the index of words follow the view, and says what it will not have searched."""
    if unread := view.read_words(PATIENCE_SECONDS):
        yield f"{unread:,} files have not been searched for mentions yet; ask again."
    if left_out := view.words.left_out():
        rest = f" and {len(left_out) - 1:,} more" if left_out[1:] else ""
        yield f"Too large or unreadable, so not searched for mentions: {left_out[0]}{rest}."


def _through_a_base(view: View, symbol: Symbol) -> Spellings:
    """The uses of what a member overrides. They are resolved, but may run this one instead."""
    bases = view.symbols_of(overridden(view, symbol.id))
    uses = (link for base in bases if base.name == symbol.name for link in view.edges_in(base.id))
    return Spellings.at((e.path, e.line) for e in uses if e.kind in (CALLS, REFERENCES))


def _built_at_run_time(view: View) -> Spellings:
    """Ruby's `klass.new`, where the class is not known."""
    view.read_words(PATIENCE_SECONDS)
    found = view.words.find("new", in_large_files=False)
    in_code = compress(found.places(), found.forms <= Form.USE_IN_CODE)
    return Spellings.at(each for each in in_code if each[0].endswith((".rb", ".rake", ".erb")))


class _Ranked(Sequence[Hit]):
    """Lines in order of likelihood. A common name is on thousands, so only a page is ever read."""

    def __init__(self, view: View, found: Sequence[_Found], listed: Iterable[Link]) -> None:
        self._view = view
        self._names = [name for name, _, _ in found]
        self._paths = sorted({path for _, each, _ in found for path in each.paths})
        numbers = {path: number for number, path in enumerate(self._paths)}
        places, ranks = [], []
        for _, each, symbol in found:
            files = numpy.array([numbers[path] for path in each.paths])
            places.append(files[each.files] << 32 | each.lines)
            ranks.append(each.forms + _file_ranks(view, symbol, each.paths)[each.files])
        every, rank = numpy.concatenate(places), numpy.concatenate(ranks)
        best_first = rank.argsort(kind="stable")
        distinct, first = numpy.unique(every[best_first], return_index=True)
        shown = [numbers[link.path] << 32 | link.line for link in listed if link.path in numbers]
        is_new = ~numpy.isin(distinct, shown)
        order = rank[best_first][first][is_new].argsort(kind="stable")
        self._places = distinct[is_new][order]

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        file, line = divmod(int(self._places[index]), 1 << 32)
        source = self._view.source_line(self._paths[file], line)
        column = next((at for name in self._names if (at := source.find(name)) >= 0), 0)
        return Hit(self._paths[file], line, column, source)


def _file_ranks(view: View, symbol: Symbol, paths: Collection[str]) -> NDArray[numpy.float64]:
    """How much less likely each file is to use a symbol than one that uses its class."""
    own = language_of(symbol.path)
    language = own.name if own else ""
    owners = {symbol.id, symbol.parent, symbol_id(symbol.path)}
    near = {symbol.path}.union(*map(view.files_using, owners))
    return numpy.array(
        [_rank_by_name(path, language) + FAR_FROM_ITS_OWNER * (path not in near) for path in paths]
    )


@lru_cache(maxsize=1 << 16)
def _rank_by_name(path: str, language: str) -> float:
    own = language_of(path)
    rank = IN_A_TEST * is_test_path(path) + IN_PROSE * bool(_PROSE.search(path))
    # Of equals, code comes before templates and configuration.
    return rank + (IN_ANOTHER_LANGUAGE * (own.name != language) if own else 0.5)
