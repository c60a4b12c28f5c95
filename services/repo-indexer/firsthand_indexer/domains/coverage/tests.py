"""`tests`: the tests that were measured to run some code, and those that may reach it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from firsthand.messages.common import State
from firsthand.messages.history import LineCoverage, TestResult, TestsRequest, TestsResponse
from firsthand.paging import paginate
from firsthand_indexer.domains.coverage.domain import measured_of
from firsthand_indexer.domains.coverage.measured import Measured
from firsthand_indexer.model.nodes import CODE, COVERAGE, Link
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.navigation import results, runners
from firsthand_indexer.navigation.changes import dangling, revisions
from firsthand_indexer.navigation.changes.symbols import changes
from firsthand_indexer.navigation.reach import Reached, with_members
from firsthand_indexer.navigation.roles import Role, role_of
from firsthand_indexer.navigation.tested import NOT_RULED_OUT, UNNAMED, Tested
from firsthand_indexer.snapshot import symbol_names
from firsthand_indexer.snapshot.view import View

DEFAULT_LIMIT = 30


def tests(view: View, request: TestsRequest) -> TestsResponse:
    if revisions.is_asked_for(view, request.symbol, request.base):
        return _of_a_change(view, request)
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
    members = with_members(view, symbol_names.repeats(view, symbol, request.symbol))
    file = measured.file(view, symbol.path) if measured else None
    coverage = file.coverage(symbol) if file else None
    return replace(
        _listed(view, request, [symbol], Tested(view, members)),
        target=results.location(symbol),
        coverage=coverage,
        state=_state(view, coverage),
        notes=(*view.notes, *_notes(view, measured, symbol, coverage)),
    )


def _of_a_change(view: View, request: TestsRequest) -> TestsResponse:
    if view.state == State.BUILDING:
        return TestsResponse(state=view.state, notes=view.notes)
    found = changes(view, revisions.comparison(view, request.symbol, request.base))
    notes = [*view.notes, *found.notes]
    if unread := [path for path in found.other_files if role_of(path) != Role.DOCS]:
        rest = f" and {len(unread) - 1:,} more" if unread[1:] else ""
        notes.append(f"Not parsed, so any test may depend on it: {unread[0]}{rest}.")
    tested = Tested(view, found.present, dangling.uses(view, found.removed))
    answer = _listed(view, request, found.present, tested)
    return replace(answer, compared=found.title, state=_state(view, None), notes=tuple(notes))


def _listed(
    view: View, request: TestsRequest, symbols: Sequence[Symbol], tested: Tested
) -> TestsResponse:
    measured = measured_of(view)
    covering = (
        (link for each in symbols for link in measured.covering(view, each)) if measured else ()
    )
    links = {link.source: link for link in covering}
    ran = sorted((_measured(view, link) for link in links.values()), key=lambda each: each.symbol)
    others = [each for each in tested.tests if each.symbol.id not in links]
    listed: list[TestResult | Reached] = [*ran, *others]
    page = paginate(listed, request.limit, request.page, DEFAULT_LIMIT)
    quick, commands = tested.commands(view.symbols_of(links))
    return TestsResponse(
        results=tuple(e if isinstance(e, TestResult) else _reachable(view, e) for e in page.items),
        total=page.total,
        total_measured=len(ran),
        next_page=page.next_page,
        commands=commands,
        quick_commands=quick,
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
        runner = runners.runner_of(symbol.path) if contribution.state == State.EMPTY else None
        example = f" `{runner.coverage}` writes one." if runner and runner.coverage else ""
        yield contribution.cause + example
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
    how = UNNAMED.get(link.derivation, link.kind)
    evidence = f"{how} {view.label(link.target)}{steps}" if reached.depth else "it is in the change"
    if link.derivation == NOT_RULED_OUT:
        evidence = "not ruled out, since too much code may lead there"
    return TestResult(
        symbol=test.symbol,
        path=test.path,
        line=test.line,
        domain=CODE,
        derivation="reachable",
        confidence=reached.confidence,
        evidence=evidence,
    )
