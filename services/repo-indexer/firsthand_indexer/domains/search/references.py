"""Resolves the names, paths and stack frames of a query to the repository's own definitions."""

import re
from collections.abc import Iterator
from itertools import islice

from firsthand_indexer.domains.search.index import Index
from firsthand_indexer.domains.search.postings import rarity
from firsthand_indexer.domains.search.query import Query
from firsthand_indexer.domains.search.words import terms_of
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.navigation.roles import Role
from firsthand_indexer.snapshot.code_view import innermost
from firsthand_indexer.snapshot.view import View

# These bound the work, and were not fitted.
MOST_NAMES = 400
MOST_FRAMES = 40
MOST_NAMESAKES = 30
# A plain word may be a name by chance.
PLAIN_WORD = 0.3
OUTSIDE_THE_TITLE = 0.5

_SEPARATOR = re.compile(r"\.|::|->|#|\\")


def named_symbols(view: View, index: Index, query: Query) -> Iterator[tuple[Symbol, float, str]]:
    """Each definition that the query may name, how surely, and by which name."""
    shares: dict[tuple[str, str], float] = {}
    for name, as_code in islice(query.names.items(), MOST_NAMES):
        share = (1 if as_code else PLAIN_WORD) * (
            1 if name in query.first_line else OUTSIDE_THE_TITLE
        )
        parts = _SEPARATOR.split(name)
        for pair in zip(["", *parts], parts, strict=False):
            shares[pair] = max(share, shares.get(pair, 0))
    for (owner, name), share in shares.items():
        whole = terms_of(name)[-1:]
        if not whole or not len(index.names.holding(whole[0])[0]):
            continue
        found = [each for each in view.named(name) if each.parent]
        qualified = [each for each in found if owner and f".{owner}." in f".{each.symbol}"]
        found = _own(index, qualified or found)
        # A name that the code is full of says little, unless its owner is given too.
        share *= 1 if qualified else min(1, 2 * index.rarity(whole[0]) / rarity(1, index.size))
        if len(found) <= MOST_NAMESAKES:
            spelt = f"{owner}.{name}" if qualified else name
            yield from ((each, share / len(found) ** 0.5, spelt) for each in found)


def frames(view: View, index: Index, query: Query) -> list[Symbol]:
    """The innermost first. A function's name outranks a line, which may be another version's."""
    found: dict[Symbol, None] = {}
    for place in islice((each for each in query.places if each.line), MOST_NAMES):
        paths = _files_at(index, place.path)
        if len(paths) == 1 and len(found) < MOST_FRAMES:
            symbols = view.symbols_in(paths[0])
            named = [each for each in symbols[1:] if each.name == place.function]
            nearest = min(named, key=lambda each: _distance(each, place.line), default=None)
            found.update(dict.fromkeys(filter(None, [nearest or innermost(symbols, place.line)])))
    return _own(index, list(found))


def named_files(view: View, index: Index, query: Query) -> dict[str, float]:
    """The files that the query gives by path or as a module, and how surely."""
    shares: dict[str, float] = {}
    for name in islice(filter(_SEPARATOR.search, query.names), MOST_NAMES):
        parts = _SEPARATOR.split(name)
        prefixes = (".".join(parts[:end]) for end in range(min(len(parts), 12), 1, -1))
        for symbol in next(filter(None, map(view.dotted, prefixes)), []):
            shares[symbol.path] = OUTSIDE_THE_TITLE
    on_the_stack = sum(bool(place.line) for place in query.places)
    for place in query.places[:MOST_NAMES]:
        paths = _files_at(index, place.path)
        for path in paths:
            share = 1 / len(paths) / (on_the_stack**0.5 if place.line else 1)
            shares[path] = max(share, shares.get(path, 0))
    return {path: share for path, share in shares.items() if path in index.numbers}


def _files_at(index: Index, spelt: str) -> list[str]:
    """The files whose paths end most like this one, which may be from another machine."""
    parts = spelt.split("/")[::-1]
    overlaps = {}
    for path in index.by_file_name.get(parts[0], ()):
        own = path.split("/")[::-1]
        differing = (n for n, (a, b) in enumerate(zip(parts, own, strict=False)) if a != b)
        shortest = min(len(parts), len(own))
        # A library's file of the same name is in another folder.
        if (shared := next(differing, shortest)) >= min(2, shortest):
            overlaps[path] = shared
    return [path for path, shared in overlaps.items() if shared == max(overlaps.values())]


def _own(index: Index, symbols: list[Symbol]) -> list[Symbol]:
    """Those in the project's own code, if any is."""
    known = [each for each in symbols if each.path in index.numbers]
    return [s for s in known if index.files[index.numbers[s.path]].role == Role.CODE] or known


def _distance(symbol: Symbol, line: int) -> int:
    return max(symbol.start_line - line, line - symbol.end_line, 0)
