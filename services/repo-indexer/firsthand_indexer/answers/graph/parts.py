"""Divides a repository's own code into a few parts, by its folders."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from firsthand.messages.graph import Part
from firsthand_indexer.analysis.facts import CALLABLE_KINDS, CLASS_KINDS
from firsthand_indexer.answers.code import folders
from firsthand_indexer.model.nodes import is_symbol
from firsthand_indexer.model.symbols import ID_SEPARATOR, Symbol, symbol_id
from firsthand_indexer.snapshot.store.segment import Segment
from firsthand_indexer.snapshot.view import View

# These are choices, made to fit a page.
PARTS = 8
NAMES_IN_A_PART = 4
# A folder that holds more than this share of the code is shown as what it holds.
LARGEST_SHARE = 0.35
# A shorter definition is a helper, however many files use it.
LINES_OF_A_HELPER = 5


def parts(view: View, paths: Collection[str], pairs: Iterable[tuple[str, str]]) -> list[Part]:
    """Largest first. `pairs` are the ends of the resolved edges."""
    sizes = {path: _size(view.snapshot.parsed[path]) for path in paths}
    groups = _divided("", sizes, LARGEST_SHARE * sum(sizes.values()))
    users: defaultdict[str, set[str]] = defaultdict(set)
    for source, target in pairs:
        here, there = (end.partition(ID_SEPARATOR)[0] for end in (source, target))
        if is_symbol(target) and here in sizes and here != there:
            # A member's users count for its class.
            users[symbol_id(there, target.partition(ID_SEPARATOR)[2].partition(".")[0])].add(here)

    def standing(symbol: Symbol) -> float:
        lines = symbol.end_line - symbol.start_line + 1
        size = math.log1p(max(lines - LINES_OF_A_HELPER, 0.1))
        return size * math.sqrt(0.05 + len(users.get(symbol.id, ())))

    def part(name: str, group: Collection[str]) -> Part:
        found = [each for path in sorted(group) for each in _public(view.symbols_in(path))]
        names = dict.fromkeys(each.name for each in sorted(found, key=standing, reverse=True))
        module = folders.package(view, name) if name.endswith("/") else view.symbol(symbol_id(name))
        return Part(
            path=name or "./",
            files=len(group),
            doc=module.doc if module and " " in module.doc else "",
            names=tuple(names)[:NAMES_IN_A_PART],
        )

    largest = sorted(groups, key=lambda name: (-sum(groups[name].values()), name))
    return [
        part(name, groups[name]) if rank < PARTS else Part(path=name, files=len(groups[name]))
        for rank, name in enumerate(largest)
    ]


def _size(segment: Segment) -> int:
    return segment.symbol_count + segment.edge_count


def _divided(folder: str, sizes: Mapping[str, int], most: float) -> dict[str, Mapping[str, int]]:
    """A part is a folder, a file, or as `folder/*` the files that lie directly in a folder."""
    below: dict[str, dict[str, int]] = {}
    for path, size in sizes.items():
        name, slash, _ = path.removeprefix(folder).partition("/")
        below.setdefault(folder + (f"{name}/" if slash else "*"), {})[path] = size
    found: dict[str, Mapping[str, int]] = {}
    for name, group in below.items():
        if len(group) == 1:
            found[next(iter(group))] = group
        elif sum(group.values()) <= most:
            found[name] = group
        elif name.endswith("/"):
            found |= _divided(name, group, most)
        else:
            found |= {path: {path: size} for path, size in group.items()}
    return found


def _public(symbols: Collection[Symbol]) -> Iterable[Symbol]:
    scopes = {each.id for each in symbols if each.kind in ("module", "namespace")}
    return (
        each
        for each in symbols
        if each.parent in scopes
        and (each.kind in CLASS_KINDS or each.kind in CALLABLE_KINDS - {"method"})
        and each.name.isidentifier()
        and not (each.name.startswith("_") or each.is_test or each.name == "default")
    )
