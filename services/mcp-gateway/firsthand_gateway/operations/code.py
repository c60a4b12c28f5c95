"""Questions about code."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any, TypeVar

from firsthand.confidence import RESOLVED
from firsthand.errors import quoted
from firsthand.messages.code import (
    CodeAnswer,
    CodeResult,
    CodeService,
    FolderEntry,
    ImpactAnswer,
    Location,
    RefsRequest,
)
from firsthand.messages.common import Edge, State
from firsthand.messages.history import TestResult
from firsthand.messages.search import SearchResult
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import caveats, counted, cut, evidence, more, remembered_section

Result = TypeVar("Result", CodeResult, TestResult)

# JSON has the longer text.
LONGEST_TEXT = 110
NO_MENTIONS = "No other line spells this name, except where its meaning is known."
EDGE_LISTS = {
    "measured_tests": "Tests that ran it, by coverage",
    "endpoints": "Endpoints",
    "tables": "Tables",
}


def clipped(text: str) -> str:
    return cut(text, LONGEST_TEXT)


def located(place: Location) -> str:
    if place.symbol == f"file:{place.path}" or not place.path:
        return place.symbol
    return f"{place.symbol} ({place.path}:{place.line})"


def within_file(result: CodeResult | TestResult | SearchResult) -> str:
    """A dotted name without the part that its file's heading already gives."""
    folder, name = ["", *result.path.split("/")][-2:]
    stem = name.rpartition(".")[0] or name
    for module in (f"{folder}.{stem}", stem, folder):
        _, found, rest = f".{result.symbol}.".partition(f".{module}.")
        if found:
            return rest.removesuffix(".") or "(module)"
    return result.symbol


def tag(result: CodeResult) -> str:
    route = f"; depth {result.depth}, via {result.via}" if result.depth > 1 else ""
    return f"[{evidence(result.derivation, result.confidence)}{route}]"


def by_file(results: Iterable[Result], line: Callable[[Result], str]) -> Iterator[str]:
    for path, group in groupby(results, key=lambda result: result.path):
        yield path
        yield from (f"  {result.line} {line(result)}" for result in group)


def use_line(result: CodeResult) -> str:
    return f"{within_file(result)}: {clipped(result.source_line)} {tag(result)}"


def text_line(result: CodeResult) -> str:
    holder = "" if result.symbol.startswith("file:") else f"{within_file(result)}: "
    return f"{holder}{clipped(result.source_line)}"


def mention_lines(answer: CodeAnswer | ImpactAnswer) -> Iterator[str]:
    mentions, total = answer.mentions, answer.mentions_total
    if mentions:
        shown = f" (likeliest first; {len(mentions):,} shown, a larger limit gives more)"
        rest = shown * (len(mentions) < total)
        yield f"Not resolved, but the name is also on {counted(total, 'line')} to check{rest}:"
        yield from by_file(mentions, text_line)
    elif answer.mentions_complete and not total:
        yield NO_MENTIONS


def callee_line(result: CodeResult) -> str:
    callee = located(result.definition) if result.definition else result.symbol
    return f"{callee}: {clipped(result.source_line)} {tag(result)}"


def name_line(result: CodeResult) -> str:
    return f"{within_file(result)} {tag(result)}"


def candidate_lines(name: str, candidates: Sequence[Location], total: int) -> Iterator[str]:
    yield f"{name!r} is ambiguous. Ask again with one of these {total:,}, by name or path:line:"
    yield from (f"  {located(each)}" for each in candidates)


def closing_lines(answer: CodeAnswer | ImpactAnswer) -> Iterator[str]:
    yield from remembered_section(answer.remembered)
    yield from caveats(answer.state, answer.notes)


def render_list(
    noun: str, line: Callable[[CodeResult], str], request: Any, answer: CodeAnswer
) -> str:
    lines: list[str] = []
    if answer.target:
        guesses = any(each.confidence < RESOLVED for each in answer.results)
        order = ", guesses last" if guesses else ""
        lines.append(f"{located(answer.target)}: {counted(answer.total, noun)}{order}")
        lines += by_file(answer.results, line)
        if answer.results or not answer.mentions:
            lines += more(len(answer.results), answer.total, answer.next_page)
        lines += mention_lines(answer)
    elif answer.candidates_total:
        lines += candidate_lines(request.symbol, answer.candidates, answer.candidates_total)
        lines += more(len(answer.candidates), answer.candidates_total, answer.next_page)
    return "\n".join([*lines, *closing_lines(answer)])


def by_symbol(results: Iterable[CodeResult]) -> Iterator[str]:
    """Lines of text, under their file and the symbol that holds them."""
    for path, in_file in groupby(results, key=lambda result: result.path):
        yield path
        for _, group in groupby(in_file, key=lambda result: result.symbol):
            first, *others = group
            if others and not first.symbol.startswith("file:"):
                yield f"  {within_file(first)}:"
                yield from (f"    {r.line} {clipped(r.source_line)}" for r in (first, *others))
            else:
                yield from (f"  {each.line} {text_line(each)}" for each in (first, *others))


def render_refs(request: RefsRequest, answer: CodeAnswer) -> str:
    if not any(
        (request.text, request.regex, request.ignore_case, request.whole_word, request.path)
    ):
        return render_list("use", use_line, request, answer)
    lines = [f"The text {quoted(request.symbol)}: {counted(answer.total, 'line')}"]
    lines += by_symbol(answer.results)
    lines += more(len(answer.results), answer.total, answer.next_page)
    return "\n".join([*(lines if answer.state != State.BUILDING else ()), *closing_lines(answer)])


def source_lines(result: CodeResult | SearchResult) -> Iterator[str]:
    return filter(None, (result.source, result.source_note))


def definition_lines(result: CodeResult) -> Iterator[str]:
    yield f"{result.kind} {result.symbol} ({result.path}:{result.line}-{result.end_line})"
    if result.source_note or not result.source:
        yield from (f"  {text}" for text in (result.signature, result.doc) if text)
    yield from source_lines(result)


def outline_line(result: CodeResult) -> str:
    text = clipped(result.signature) or f"{result.kind} {result.symbol.rpartition('.')[2]}"
    doc = f"  # {clipped(result.doc)}" if result.doc and not result.depth else ""
    return f"{'  ' * result.depth}{result.line} {text}{doc}"


def entry_name(entry: FolderEntry) -> str:
    return f"{entry.name} ({entry.files:,})" if entry.name.endswith("/") else entry.name


def render_defs(_request: Any, answer: CodeAnswer) -> str:
    lines: list[str] = []
    if answer.outline and answer.target:
        lines.append(f"{located(answer.target)}: {counted(answer.total, 'definition')}")
        lines += map(outline_line, answer.results)
    else:
        if answer.total > 1:
            lines.append(f"{counted(answer.total, 'definition')}:")
        lines += (line for result in answer.results for line in definition_lines(result))
    if answer.entries:
        lines.append(f"The folder holds: {', '.join(map(entry_name, answer.entries))}")
    shown, total = len(answer.results) + len(answer.entries), answer.total + answer.entries_total
    lines += more(shown, total, answer.next_page)
    return "\n".join([*lines, *closing_lines(answer)])


def edge_line(edge: Edge) -> str:
    how = evidence(edge.derivation, edge.confidence)
    return f"  {edge.source} {edge.kind} {edge.target} [{how}; {clipped(edge.evidence)}]"


def co_change_line(edge: Edge, subject: Location | None) -> str:
    """Names the other file of a pair that changes together."""
    paths = [end.removeprefix("file:") for end in (edge.source, edge.target)]
    others = " and ".join(path for path in paths if not subject or path != subject.path)
    return f"  {others} [{evidence(edge.derivation, edge.confidence)}; {clipped(edge.evidence)}]"


def impact_sections(answer: ImpactAnswer) -> Iterator[str]:
    def heading(title: str, name: str) -> str:
        shown, total = len(getattr(answer, name)), answer.totals.get(name, 0)
        return f"{title}: {total:,}" if shown == total else f"{title}: {shown:,} of {total:,} shown"

    if answer.target:
        yield f"Impact of {located(answer.target)}"
    else:
        yield heading("Uncommitted changes", "changed")
        yield from (f"  {located(each)}" for each in answer.changed)
    yield heading("Code that depends on it", "results")
    yield from by_file(answer.results, name_line)
    yield from mention_lines(answer)
    yield heading("Tests that reach it", "tests")
    yield from by_file(answer.tests, name_line)
    for name, title in EDGE_LISTS.items():
        if answer.totals.get(name):
            yield heading(title, name)
            yield from map(edge_line, getattr(answer, name))
    if answer.totals.get("co_changed"):
        yield heading("Files that change with it", "co_changed")
        yield from (co_change_line(edge, answer.target) for edge in answer.co_changed)


def render_impact(request: Any, answer: ImpactAnswer) -> str:
    lines: list[str] = []
    if total := answer.totals.get("candidates"):
        lines += candidate_lines(request.symbol, answer.candidates, total)
    elif answer.totals.get("changed"):
        lines += impact_sections(answer)
    if answer.next_page:
        lines.append(f"For the rest: page={answer.next_page}, or a larger limit.")
    return "\n".join([*lines, *closing_lines(answer)])


SYMBOL = {"symbol": "Name, dotted name or path:line"}

OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        CodeService.defs,
        Profile.LOCAL,
        "Where symbols are defined; source=true reads their bodies. Outlines a file or a folder.",
        render_defs,
        required=("symbol",),
        hints={
            "symbol": "Names, path:line, path:first-last, file or folder; commas join several",
            "budget": "tokens, default 4000",
        },
    ),
    Operation(
        CodeService.refs,
        Profile.LOCAL,
        "Every use of a symbol (calls, imports, types), resolved through imports. With text, regex "
        "or path it greps instead.",
        render_refs,
        required=("symbol",),
        hints=SYMBOL,
    ),
    Operation(
        CodeService.callers,
        Profile.LOCAL,
        "Every call of a function, method or class, with its source line. Sees saves at once.",
        partial(render_list, "call site", use_line),
        required=("symbol",),
        hints=SYMBOL,
    ),
    Operation(
        CodeService.callees,
        Profile.LOCAL,
        "What a symbol calls in this repository, and where each callee is defined.",
        partial(render_list, "call", callee_line),
        required=("symbol",),
    ),
    Operation(
        CodeService.impls,
        Profile.LOCAL,
        "Subclasses and implementations of a type, or overrides of a method, at any depth.",
        partial(render_list, "implementation", name_line),
        required=("symbol",),
    ),
    Operation(
        CodeService.impact,
        Profile.LOCAL,
        "What a change may break: dependent code, tests, tables, endpoints and co-changed files.",
        render_impact,
        optional=("symbol",),
        hints={"symbol": "Symbol, file, folder or table:NAME; omit for the uncommitted diff"},
    ),
)
