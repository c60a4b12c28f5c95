"""Adds other repositories' uses to `callers`, `refs` and `impact`, or says that there are some."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from firsthand.errors import Corrupt
from firsthand.messages.code import (
    CallsRequest,
    CodeAnswer,
    CodeResult,
    ImpactAnswer,
    ImpactRequest,
    Location,
    RefsRequest,
)
from firsthand.paging import MAX_LIMIT
from firsthand_indexer.answers.across.crossings import Crossings, ages, oldest
from firsthand_indexer.answers.code import impact, requested, sites
from firsthand_indexer.model.nodes import ENDPOINT, REQUESTS, Link
from firsthand_indexer.model.symbols import CALLS, IMPORTS, RESOLVED, Symbol
from firsthand_indexer.navigation import reach, results
from firsthand_indexer.snapshot.neighbour import Neighbour
from firsthand_indexer.snapshot.view import View

NAMED_REPOSITORIES = 5

# An edge into this repository, and how far its end here is from what was asked about.
_Found = dict[Neighbour, list[tuple[Link, int]]]


def with_uses(
    crossings: Crossings, request: RefsRequest | CallsRequest, answer: CodeAnswer
) -> CodeAnswer:
    view, target = crossings.own.view, answer.target
    if target is None:
        return answer
    endpoints = [target.symbol] if target.symbol.startswith(ENDPOINT) else []
    symbols = [] if endpoints else _symbols(view, [target])
    found = _entering(crossings, dict.fromkeys(symbols, (0, 1.0)), endpoints)
    if isinstance(request, CallsRequest):
        found = {
            n: kept
            for n, each in found.items()
            if (kept := [e for e in each if e[0].kind in (CALLS, REQUESTS)])
        }
    if not request.across:
        return replace(answer, notes=(*answer.notes, *_hint(found)))
    more = [
        _result(neighbour, view, link, 1)
        for neighbour, links in found.items()
        for link, _ in sorted(
            links, key=lambda each: (each[0].confidence < RESOLVED, each[0].path, each[0].line)
        )
    ]
    if isinstance(request, CallsRequest) and request.depth > 1:
        more += (
            each
            for neighbour, links in found.items()
            for each in _callers(neighbour, links, request.depth)
        )
    listed, has_more = _paged(
        answer.results, answer.total, more, request.limit or sites.DEFAULT_LIMIT, request.page
    )
    return replace(
        answer,
        results=listed,
        total=answer.total + len(more),
        next_page=answer.next_page or ((request.page or 1) + 1 if has_more else None),
        notes=(*answer.notes, *_searched(crossings, found)),
    )


def with_dependants(
    crossings: Crossings,
    request: ImpactRequest,
    answer: ImpactAnswer,
    ask: Callable[[ImpactRequest], ImpactAnswer],
) -> ImpactAnswer:
    view, found = crossings.own.view, _Found()
    if crossings.possible_users() and not answer.candidates:
        whole = (
            ask(replace(request, limit=MAX_LIMIT, page=1))
            if answer.next_page or request.page > 1
            else answer
        )
        affected = {
            symbol: (each.depth, each.confidence)
            for each in whole.results
            if each.confidence >= reach.FOLLOWED
            for symbol in _symbols(view, [each])
        }
        found = _entering(
            crossings, affected | dict.fromkeys(_symbols(view, whole.changed), (0, 1.0)), []
        )
    if not request.across:
        return replace(answer, notes=(*answer.notes, *_hint(found)))
    more: dict[str, list[CodeResult]] = {"results": [], "tests": []}
    for neighbour, links in found.items():
        for each in _dependants(neighbour, view, links, request.depth or reach.UNLIMITED):
            more["tests" if each[0] else "results"].append(each[1])
    size, totals = request.limit or impact.DEFAULT_LIMIT, answer.totals
    code, tests = (
        _paged(getattr(answer, name), totals.get(name, 0), more[name], size, request.page)
        for name in more
    )
    return replace(
        answer,
        results=code[0],
        tests=tests[0],
        total=answer.total + len(more["results"]),
        totals={**totals, **{name: totals.get(name, 0) + len(each) for name, each in more.items()}},
        next_page=answer.next_page or ((request.page or 1) + 1 if code[1] or tests[1] else None),
        notes=(*answer.notes, *_searched(crossings, found)),
    )


def _symbols(view: View, places: Iterable[Location | CodeResult]) -> list[Symbol]:
    return [each for at in places for each in view.dotted(at.symbol) if each.path == at.path]


def _entering(
    crossings: Crossings, symbols: dict[Symbol, tuple[int, float]], endpoints: Sequence[str]
) -> _Found:
    """`symbols` has each one's depth, and the confidence of the way to it."""
    own, found = crossings.own, _Found()
    ends = {symbol.id: at for symbol, at in symbols.items()} | dict.fromkeys(endpoints, (0, 1.0))
    for symbol, (depth, confidence) in symbols.items():
        for link in requested.serving(own.view, symbol.id) if symbol.kind != "module" else ():
            ends.setdefault(link.target, (depth, min(confidence, link.confidence)))
    for user in crossings.possible_users():
        try:
            links, imported = crossings.requests(own, user), crossings.imports(own, user, symbols)
        except Corrupt:
            if crossings.thorough:
                raise
            continue  # Another repository's damage must not fail a question about this one.
        # A call of an RPC also has the name of its handler.
        lines = {(each.path, each.line) for each in links}
        links += (e for e in imported if e.confidence >= RESOLVED or (e.path, e.line) not in lines)
        for link in links:
            if link.target in ends:
                depth, confidence = ends[link.target]
                weakened = link._replace(confidence=min(link.confidence, confidence))
                found.setdefault(user, []).append((weakened, depth))
    return found


def _result(neighbour: Neighbour, view: View, link: Link, depth: int) -> CodeResult:
    """`view` is that of the edge's target."""
    found = results.use(neighbour.view, link, depth)
    return replace(found, via=view.label(link.target), repo=str(neighbour.root))


def _callers(
    neighbour: Neighbour, links: list[tuple[Link, int]], depth: int
) -> Iterator[CodeResult]:
    def calls_of(node: str) -> Iterator[tuple[str, Link]]:
        return ((e.source, e) for e in neighbour.view.edges_in(node) if e.kind == CALLS)

    starts = {
        link.source: link.confidence for link, _ in links if link.confidence >= reach.FOLLOWED
    }
    for start, certainty in starts.items():
        for at in reach.walk([start], calls_of, depth - 1).values():
            link = at.link._replace(confidence=min(at.confidence, certainty))
            yield _result(neighbour, neighbour.view, link, at.depth + 1)


def _dependants(
    neighbour: Neighbour, view: View, links: list[tuple[Link, int]], limit: int
) -> Iterator[tuple[bool, CodeResult]]:
    """Whether each is a test, and its use. Depths count on from the nearest edge that crosses."""
    start = min(depth for _, depth in links)
    # An id here may also be one there, so the ends in this repository get a mark.
    entering = {link._replace(target=f"{link.target}\0"): link for link, _ in links}
    used = {(link.path, link.target) for link in entering if link.kind != IMPORTS}
    kept = [
        link for link in entering if link.kind != IMPORTS or (link.path, link.target) not in used
    ]
    for each in reach.dependants(neighbour.view, [], limit - start, kept):
        link = each.link._replace(target=each.link.target.rstrip("\0"), confidence=each.confidence)
        far = view if each.link.target.endswith("\0") else neighbour.view
        yield each.symbol.is_test, _result(neighbour, far, link, start + each.depth)


def _paged(
    shown: Sequence[CodeResult], total: int, more: Sequence[CodeResult], size: int, page: int
) -> tuple[tuple[CodeResult, ...], bool]:
    """A page of a list in which `more` follows `total` others, and whether there is a next."""
    end = (page or 1) * size - total
    return (*shown, *more[max(0, end - size) : max(0, end)]), end < len(more)


def _hint(found: _Found) -> Iterator[str]:
    """A guess in another repository is not worth a note."""
    users = [
        str(each.root)
        for each, links in found.items()
        if any(link.confidence >= RESOLVED for link, _ in links)
    ]
    if users:
        rest = f" and {len(users) - NAMED_REPOSITORIES} more" * (len(users) > NAMED_REPOSITORIES)
        named = ", ".join(users[:NAMED_REPOSITORIES])
        yield f"Other repositories use it: {named}{rest}. across=true lists where."


def _searched(crossings: Crossings, found: _Found) -> Iterator[str]:
    count = len(crossings.others)
    yield f"Other repositories indexed on this machine: {count:,}; with uses: {len(found):,}."
    yield from ages(found)
    yield from oldest(each for each in crossings.others if each not in found)
