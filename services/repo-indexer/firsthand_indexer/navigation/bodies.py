"""Source lines for answers, within a budget. Whatever is left out is said."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from firsthand.errors import BadInput
from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.files.content import read_lines
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.view import View

# In tokens. Agent hosts cut a tool's result at about 25,000.
DEFAULT_BUDGET = 4000
BUDGETS = range(100, 100_001)
CHARACTERS_IN_A_TOKEN = 4


class Span(NamedTuple):
    path: str
    first: int
    last: int
    symbol: Symbol | None = None
    focus: int = 0
    """A line to keep in view if the span has to be cut."""


class Body(NamedTuple):
    text: str
    note: str = ""


def span_of(symbol: Symbol) -> Span:
    return Span(symbol.path, symbol.start_line, symbol.end_line, symbol)


def read(view: View, spans: Sequence[Span], budget: int = 0) -> list[Body]:
    """Short spans come whole, and the longer ones share what is left of the budget."""
    if budget and budget not in BUDGETS:
        step = f"Give from {BUDGETS[0]} to {BUDGETS[-1]:,} tokens."
        raise BadInput(f"`budget` is {budget}.", step)
    left = (budget or DEFAULT_BUDGET) * CHARACTERS_IN_A_TOKEN
    files = {path: read_lines(view.root / path) for path in {span.path for span in spans}}
    numbered = {span: _numbered(span, files[span.path]) for span in spans}
    bodies = {}
    for done, span in enumerate(sorted(numbered, key=lambda each: sum(map(len, numbered[each])))):
        bodies[span] = _fitted(view, span, numbered[span], left // (len(numbered) - done))
        left -= len(bodies[span].text)
    return [bodies[span] for span in spans]


def _numbered(span: Span, lines: Sequence[str]) -> list[str]:
    wanted = lines[span.first - 1 : span.last]
    return [f"{number} {line}".rstrip() for number, line in enumerate(wanted, span.first)]


def _fitted(view: View, span: Span, lines: list[str], room: int) -> Body:
    if not lines:
        return Body("", f"{span.path} has no line {span.first} now, or cannot be read.")
    shown = _count_fitting(lines, room)
    if shown == len(lines):
        return Body("\n".join(lines))
    holder = span.symbol if span.symbol and span.symbol.kind not in CALLABLE_KINDS else None
    if holder and (members := view.children(holder.id)):
        outline = [f"{m.start_line}-{m.end_line} {m.signature or m.name}" for m in members]
        if _count_fitting(outline, room) < len(outline):
            outline = [f"{each.start_line}-{each.end_line} {each.name}" for each in members]
        shown = _count_fitting(outline, room)
        part = f"{shown:,} of its {len(outline):,}" if outline[shown:] else "its"
        note = f"Its {len(lines):,} lines are over the budget, so this outlines {part} members."
        return Body("\n".join(outline[:shown]), f"{note} Ask for them by name, or raise `budget`.")
    start = 0
    if span.focus >= span.first + shown:
        before = lines[: span.focus - span.first]
        start = len(before) - _count_fitting(before[::-1], room // 2)
    end = start + _count_fitting(lines[start:], room)
    gaps = ((a, b) for a, b in ((0, start), (end, len(lines))) if a < b)
    rest = [f"{span.first + a}-{span.first + b - 1}" for a, b in gaps]
    ranges = ", ".join(f"{span.path}:{each}" for each in rest)
    note = f"Lines {' and '.join(rest)} are over the budget: ask `defs` for {ranges}"
    return Body("\n".join(lines[start:end]), f"{note} with source=true.")


def _count_fitting(lines: Sequence[str], room: int) -> int:
    return sum(size <= room for size in accumulate(len(line) + 1 for line in lines))
