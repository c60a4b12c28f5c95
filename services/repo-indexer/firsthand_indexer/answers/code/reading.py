"""`defs` of several symbols at once, and with their source."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from firsthand.errors import BadInput, NotFound
from firsthand.messages.code import CodeAnswer, CodeResult, DefsRequest, Location
from firsthand.paging import MAX_LIMIT, paginate
from firsthand_indexer.files.content import read_lines
from firsthand_indexer.model.nodes import CODE, FILE
from firsthand_indexer.model.symbols import symbol_id
from firsthand_indexer.navigation import bodies, results
from firsthand_indexer.snapshot.symbol_names import relative_path
from firsthand_indexer.snapshot.view import View

MOST_SYMBOLS = 50
DEFAULT_LIMIT = 50
# Of the definitions that one name fits, this many are shown with their source.
DEFAULT_LIMIT_WITH_SOURCE = 20
LINES = "lines"

# The commas of an overload, as in `add(int, int)`, do not end a name.
_ITEM = re.compile(r"(?:\([^()]*\)|[^,\n])+")
_RANGE = re.compile(r"(?P<path>.+):(?P<first>\d{1,9})-(?P<last>\d{1,9})")


def defs(view: View, request: DefsRequest, one: Callable[[DefsRequest], CodeAnswer]) -> CodeAnswer:
    """`one` answers for a single name."""
    whole = request.symbol.strip()
    path = ranged["path"] if (ranged := _RANGE.fullmatch(whole)) else whole
    is_one = relative_path(view, path) in view.files or view.matches(whole)
    typed = (
        [] if is_one else list(dict.fromkeys(filter(None, map(str.strip, _ITEM.findall(whole)))))
    )
    typed = typed or [request.symbol]
    if len(typed) > MOST_SYMBOLS:
        raise BadInput(f"`symbol` has {len(typed):,} names.", f"Give up to {MOST_SYMBOLS}.")
    if len(typed) == 1 and not (request.source or ranged):
        return one(replace(request, symbol=typed[0]))
    found: list[CodeResult] = []
    errors: list[NotFound] = []
    for each in typed:
        try:
            answer = _lines(view, each) or one(
                replace(request, symbol=each, limit=MAX_LIMIT, page=1)
            )
        except NotFound as error:
            errors.append(error)
            continue
        if answer.entries_total and len(typed) == 1:
            return one(request)
        found += _subjects(view, answer)
    if errors and not found:
        raise errors[0]
    default = DEFAULT_LIMIT_WITH_SOURCE if request.source else DEFAULT_LIMIT
    page = paginate(found, request.limit, request.page, default)
    has_lines = request.source or any(each.kind == LINES for each in found)
    only = found[0] if len(found) == 1 else None
    return CodeAnswer(
        target=Location(symbol=only.symbol, path=only.path, line=only.line) if only else None,
        results=_with_source(view, page.items, request.budget) if has_lines else page.items,
        total=page.total,
        next_page=page.next_page,
        state=view.state,
        notes=(*view.notes, *map(str, errors)),
    )


def _lines(view: View, typed: str) -> CodeAnswer | None:
    """A range of any file, or the whole of one that is not parsed."""
    ranged = _RANGE.fullmatch(typed.strip())
    path = relative_path(view, ranged["path"] if ranged else typed)
    if path not in view.files or (path in view.sources and not ranged):
        return None
    lines = read_lines(view.root / path)
    count = len(lines) - (lines[-1:] == [""])
    first, last = (int(ranged["first"]), int(ranged["last"])) if ranged else (1, count)
    if not 1 <= first <= min(last, count):
        step = f"Give lines from 1 to {count}." if count else "It is empty or binary."
        raise NotFound(f"{path} has no lines {first}-{last}.", step)
    result = CodeResult(
        symbol=FILE + path,
        path=path,
        line=first,
        end_line=min(last, count),
        kind=LINES,
        domain=CODE,
        derivation="text",
        confidence=1.0,
    )
    return CodeAnswer(results=(result,))


def _subjects(view: View, answer: CodeAnswer) -> Sequence[CodeResult]:
    """The definitions that were asked for: for a file, its module and not its outline."""
    module = (
        view.symbol(symbol_id(answer.target.path)) if answer.outline and answer.target else None
    )
    return [results.definition(module)] if module else answer.results


def _with_source(view: View, found: Sequence[CodeResult], budget: int) -> tuple[CodeResult, ...]:
    def span(result: CodeResult) -> bodies.Span:
        here = (s for s in view.symbols_in(result.path) if s.line == result.line)
        symbol = next((each for each in here if each.symbol == result.symbol), None)
        return bodies.span_of(symbol) if symbol else bodies.Span(*_place(result))

    read = bodies.read(view, list(map(span, found)), budget)
    return tuple(
        replace(result, source=body.text, source_note=body.note)
        for result, body in zip(found, read, strict=True)
    )


def _place(result: CodeResult) -> tuple[str, int, int]:
    return result.path, result.line, result.end_line
