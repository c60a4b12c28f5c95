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
from firsthand.messages.common import State
from firsthand.messages.history import TestResult
from firsthand.messages.search import SearchResult
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import caveats, counted, cut, evidence, more, remembered_section

Result = TypeVar("Result", CodeResult, TestResult)

# JSON has the longer text.
LONGEST_TEXT = 110
# In these a dotted name starts with a package, so a part that is the file's name is a class.
NAMED_AFTER_A_CLASS = (".java", ".kt", ".cs", ".php")
NO_MENTIONS = "No other line spells this name, except where its meaning is known."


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
    is_class = stem[:1].isupper() and name.endswith(NAMED_AFTER_A_CLASS)
    if is_class and result.symbol.rpartition(".")[2] == stem:
        return stem
    for module in (f"{folder}.{stem}", stem, folder):
        _, found, rest = f".{result.symbol}.".partition(f".{module}.")
        if found:
            return rest.removesuffix(".") or "(module)"
    return result.symbol


def tag(result: CodeResult) -> str:
    route = f"; depth {result.depth}, via {result.via}" if result.depth > 1 else ""
    return f"[{evidence(result.derivation, result.confidence)}{route}]"


def _file(result: CodeResult | TestResult) -> str:
    repo = result.repo if isinstance(result, CodeResult) else ""
    return f"{result.path} (in {repo})" if repo else result.path


def by_file(results: Iterable[Result], line: Callable[[Result], str]) -> Iterator[str]:
    for path, group in groupby(results, key=_file):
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


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        CodeService.defs,
        Profile.LOCAL,
        "Where symbols are defined; source=true reads their bodies. Outlines a file or a folder.",
        render_defs,
        required=("symbol",),
        hints={
            "symbol": "Comma-separated names, files or path:first-last",
        },
    ),
    Operation(
        CodeService.refs,
        Profile.LOCAL,
        "Every use of a symbol (calls, imports, types), resolved through imports. With text, regex "
        "or path it greps instead.",
        render_refs,
        required=("symbol",),
    ),
    Operation(
        CodeService.callers,
        Profile.LOCAL,
        "Every call of a function, method or class, with its source line.",
        partial(render_list, "call site", use_line),
        required=("symbol",),
    ),
    Operation(
        CodeService.callees,
        Profile.LOCAL,
        "What a symbol calls, and where each callee is defined.",
        partial(render_list, "call", callee_line),
        required=("symbol",),
        cli_only=("across",),
    ),
    Operation(
        CodeService.impls,
        Profile.LOCAL,
        "Subclasses and implementations of a type, or overrides of a method, at any depth.",
        partial(render_list, "implementation", name_line),
        required=("symbol",),
    ),
)
