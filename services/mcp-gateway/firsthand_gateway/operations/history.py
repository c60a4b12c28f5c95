"""Questions about git history and test runs."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from firsthand.messages.history import (
    BlameRecord,
    ChangedFile,
    CoChange,
    Commit,
    Contributor,
    HistoryRequest,
    HistoryResponse,
    HistoryService,
    HistoryView,
    Hotspot,
    IntentRequest,
    IntentResponse,
    LineCoverage,
    TestResult,
    TestsRequest,
    TestsResponse,
    WholeCommit,
)
from firsthand_gateway.operations.code import (
    by_file,
    candidate_lines,
    clipped,
    located,
    within_file,
)
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import (
    caveats,
    command_lines,
    counted,
    day,
    evidence,
    more,
    remembered_section,
)

SHORT_HASH = 10
# JSON has the rest of each.
LONGEST_MESSAGE = 3000
FILES_SHOWN = 12
RANGES_SHOWN = 20

Answer = IntentResponse | HistoryResponse | TestsResponse


def framed(symbol: str, answer: Answer, lines: Iterable[str]) -> str:
    """The lines of an answer, or its candidates, and then what it lacks."""
    if answer.candidates:
        lines = [
            *candidate_lines(symbol, answer.candidates, answer.total),
            *more(len(answer.candidates), answer.total, answer.next_page),
        ]
    return "\n".join([*lines, *caveats(answer.state, answer.notes)])


def commit_line(commit: Commit, path: str) -> str:
    renamed = f" (as {commit.path})" if commit.path not in ("", path) else ""
    heading = f"{commit.sha[:SHORT_HASH]} {day(commit.authored_at)} {commit.author}"
    return f"{heading}: {clipped(commit.subject)}{renamed}"


def file_line(file: ChangedFile) -> str:
    name = f"{file.old_path} -> {file.path}" if file.old_path else file.path
    return f"  {name} {'binary' if file.added is None else f'+{file.added} -{file.deleted}'}"


def whole_commit_lines(commit: WholeCommit) -> Iterator[str]:
    yield f"Introduced by {commit.sha}, {day(commit.authored_at)}, {commit.author} <{commit.email}>"
    yield from (f"  {line}".rstrip() for line in commit.message[:LONGEST_MESSAGE].split("\n"))
    if len(commit.message) > LONGEST_MESSAGE:
        yield f"  … `git show {commit.sha[:SHORT_HASH]}` has the rest."
    yield f"It changed {counted(commit.total_files, 'file')}:"
    yield from map(file_line, commit.files[:FILES_SHOWN])
    if commit.total_files > FILES_SHOWN:
        yield f"  … `git show --stat {commit.sha[:SHORT_HASH]}` has the rest."


def blame_line(record: BlameRecord, path: str) -> str:
    last = f"-{record.last_line}" if record.last_line > record.first_line else ""
    written = commit_line(record.commit, path) if record.commit else "not committed yet"
    how = f" [{evidence(record.derivation, record.confidence)}]" if record.confidence < 1 else ""
    return f"  {record.first_line}{last} {written}{how}"


def intent_lines(answer: IntentResponse) -> Iterator[str]:
    if answer.target:
        yield located(answer.target)
        if answer.commit:
            yield from whole_commit_lines(answer.commit)
        if answer.blame:
            yield "Blame:"
            yield from (blame_line(record, answer.target.path) for record in answer.blame)
        yield from more(len(answer.blame), answer.total, answer.next_page)
        yield from remembered_section(answer.remembered)


def render_intent(request: IntentRequest, answer: IntentResponse) -> str:
    return framed(request.symbol, answer, intent_lines(answer))


def hotspot_line(hotspot: Hotspot) -> str:
    counts = f"{counted(hotspot.commits, 'commit')}, {counted(hotspot.authors, 'author')}"
    return f"{hotspot.path}: {counts}, last {day(hotspot.last_authored_at)}"


def contributor_line(person: Contributor) -> str:
    counts = f"{counted(person.commits, 'commit')}, last {day(person.last_authored_at)}"
    return f"{person.name} <{person.email}>: {counts}"


def co_change_line(pair: CoChange, subject: str) -> str:
    names = pair.path if pair.changed_with == subject else f"{pair.changed_with} and {pair.path}"
    return f"{names}: {counted(pair.commits, 'commit')} [{pair.confidence:.2g}]"


def history_lines(request: HistoryRequest, answer: HistoryResponse) -> Iterator[str]:
    if not (totals := answer.totals):
        return
    path, name = (answer.target.path, answer.target.symbol) if answer.target else ("", "")
    yield f"History of {name or 'the repository'}: {counted(totals.commits, 'commit')}"
    parts = {
        HistoryView.COMMITS: [commit_line(commit, path) for commit in answer.commits],
        HistoryView.HOTSPOTS: [*map(hotspot_line, answer.hotspots)],
        HistoryView.CONTRIBUTORS: [*map(contributor_line, answer.contributors)],
        HistoryView.CO_CHANGE: [
            co_change_line(pair, name.removeprefix("file:")) for pair in answer.co_change
        ],
    }
    paged = request.view or HistoryView.COMMITS
    for part, lines in parts.items():
        total = getattr(totals, part)
        if part != HistoryView.COMMITS and (lines or part == paged):
            rest = f", view={part} for all" if part != paged and total > len(lines) else ""
            yield f"{part.capitalize().replace('_', '-')} ({total:,}{rest}):"
        yield from (f"  {line}" for line in lines)
        if part == paged:
            yield from more(len(lines), answer.total, answer.next_page)


def render_history(request: HistoryRequest, answer: HistoryResponse) -> str:
    return framed(request.symbol, answer, history_lines(request, answer))


def coverage_line(coverage: LineCoverage) -> str:
    out_of = "" if coverage.executable is None else f" of {coverage.executable:,}"
    missing = ", ".join(coverage.missing[:RANGES_SHOWN])
    rest = ", …" if len(coverage.missing) > RANGES_SHOWN else ""
    not_run = f"; not run: {missing}{rest}" if missing else ""
    return f"Lines run: {coverage.covered:,}{out_of} ({', '.join(coverage.reports)}){not_run}"


def result_lines(tests: Iterable[TestResult], subject: str) -> Iterator[str]:
    def tag(test: TestResult) -> str:
        words = re.sub(rf"(?<= ){re.escape(subject)}(?=,|$)", "it", test.evidence)
        return f"[{evidence(test.derivation, test.confidence)}; {words}]"

    for is_placed, run in groupby(tests, key=lambda test: bool(test.path)):
        if is_placed:
            yield from by_file(run, lambda test: f"{within_file(test)} {tag(test)}")
        else:
            yield from (f"{test.symbol} {tag(test)}" for test in run)


def tests_lines(answer: TestsResponse) -> Iterator[str]:
    if not (answer.target or answer.compared):
        return
    reachable = answer.total - answer.total_measured
    yield (
        f"{located(answer.target) if answer.target else answer.compared}: "
        f"{counted(answer.total_measured, 'test')} measured, "
        f"{reachable:,} only reachable"
    )
    if answer.coverage:
        yield coverage_line(answer.coverage)
    for measured, tests in groupby(answer.results, key=lambda test: test.measured):
        yield "Measured to run it:" if measured else "Reachable through the code, not measured:"
        yield from result_lines(tests, answer.target.symbol if answer.target else "it")
    yield from more(len(answer.results), answer.total, answer.next_page)


def render_tests(request: TestsRequest, answer: TestsResponse) -> str:
    text = framed(request.symbol, answer, tests_lines(answer))
    return "\n".join([text, *command_lines(answer.quick_commands, answer.commands)])


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        HistoryService.tests,
        Profile.LOCAL,
        "The tests of a symbol, a file or a change (as for impact), and the command to run them.",
        render_tests,
        optional=("symbol",),
    ),
    Operation(
        HistoryService.intent,
        Profile.LOCAL,
        "Why code is as it is: the blame of a line or symbol, and the whole commit that "
        "introduced it.",
        render_intent,
        required=("symbol",),
        hints={"symbol": "path:line, path:first-last or a name"},
    ),
    Operation(
        HistoryService.history,
        Profile.LOCAL,
        "Git history through renames: commits, contributors, hotspots and files that change "
        "together.",
        render_history,
        optional=("symbol",),
        hints={"symbol": "Symbol, file or folder; omit for the repository"},
    ),
)
