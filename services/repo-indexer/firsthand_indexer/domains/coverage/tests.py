"""`tests`: the tests that were measured to run a symbol, and those that may reach it."""

from collections.abc import Iterator

from firsthand.messages.common import State
from firsthand.messages.history import LineCoverage, TestResult, TestsRequest, TestsResponse
from firsthand.paging import paginate
from firsthand_indexer.domains.coverage.domain import measured_of
from firsthand_indexer.domains.coverage.measured import Measured
from firsthand_indexer.model.nodes import CODE, COVERAGE, Link
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.navigation import results
from firsthand_indexer.navigation.reach import Reached, tests_reaching, with_members
from firsthand_indexer.snapshot import symbol_names
from firsthand_indexer.snapshot.view import View

DEFAULT_LIMIT = 30


def tests(view: View, request: TestsRequest) -> TestsResponse:
    found = view.find(request.symbol)
    if len(found) != 1:
        places = results.candidates(found, request.limit, request.page, DEFAULT_LIMIT)
        return TestsResponse(
            total=places.total,
            next_page=places.next_page,
            state=view.state,
            candidates=places.items,
            notes=view.notes,
        )
    symbol, measured = found[0], measured_of(view)
    links = list(measured.covering(view, symbol)) if measured else []
    ran = sorted((_measured(view, link) for link in links), key=lambda each: each.symbol)
    known = {link.source for link in links}
    reached = tests_reaching(view, with_members(view, symbol_names.repeats(view, symbol)))
    reachable = [_reachable(view, each) for each in reached if each.symbol.id not in known]
    page = paginate(ran + reachable, request.limit, request.page, DEFAULT_LIMIT)
    file = measured.file(view, symbol.path) if measured else None
    coverage = file.coverage(symbol) if file else None
    return TestsResponse(
        target=results.location(symbol),
        results=page.items,
        total=page.total,
        total_measured=len(ran),
        next_page=page.next_page,
        coverage=coverage,
        state=_state(view, coverage),
        notes=(*view.notes, *_notes(view, measured, symbol, coverage)),
    )


def _state(view: View, coverage: LineCoverage | None) -> State:
    if coverage and coverage.stale:
        return State.STALE
    lacking = view.contribution(COVERAGE).state in (State.PARTIAL, State.BUILDING)
    return State.PARTIAL if lacking and view.state == State.READY else view.state


def _notes(
    view: View, measured: Measured | None, symbol: Symbol, coverage: LineCoverage | None
) -> Iterator[str]:
    contribution = view.contribution(COVERAGE)
    if contribution.state == State.BUILDING:
        yield "The coverage reports are still being read. Ask again shortly."
    elif contribution.state in (State.EMPTY, State.PARTIAL):
        yield contribution.cause
    if coverage and coverage.stale:
        yield f"The coverage is stale: {symbol.path} has changed since. Run the tests again."
    if measured and measured.runs and not coverage:
        yield f"No coverage report holds {symbol.path}."
    elif measured and coverage and coverage.covered and not measured.tests:
        yield (
            "The report does not say which tests ran these lines. coverage.py's does with "
            "`--cov-context=test`, and LCOV's with test names."
        )


def _measured(view: View, link: Link) -> TestResult:
    test = view.symbol(link.source)
    return TestResult(
        symbol=test.symbol if test else link.source,
        path=test.path if test else "",
        line=test.line if test else None,
        domain=link.domain,
        derivation=link.derivation,
        confidence=link.confidence,
        measured=True,
        evidence=link.detail,
    )


def _reachable(view: View, reached: Reached) -> TestResult:
    test, link = reached.symbol, reached.link
    steps = f", {reached.depth} steps away" if reached.depth > 1 else ""
    return TestResult(
        symbol=test.symbol,
        path=test.path,
        line=test.line,
        domain=CODE,
        derivation="reachable",
        confidence=reached.confidence,
        evidence=f"{link.kind} {view.label(link.target)}{steps}",
    )
