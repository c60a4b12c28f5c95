"""`impact`: what a symbol's change may affect, and the review of a change that was made."""

import re
from collections.abc import Iterator
from typing import Any

from firsthand.confidence import RESOLVED
from firsthand.messages.code import (
    BrokenUse,
    ChangeKind,
    CodeService,
    ImpactAnswer,
    ImpactRequest,
    Location,
    SymbolChange,
)
from firsthand.messages.common import Edge, State
from firsthand_gateway.operations.code import (
    by_file,
    candidate_lines,
    clipped,
    closing_lines,
    located,
    mention_lines,
    name_line,
)
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import caveats, command_lines, counted, evidence

EDGE_LISTS = {
    "measured_tests": "Tests that ran it, by coverage",
    "endpoints": "Endpoints",
    "tables": "Tables",
}
FINDINGS = {
    "broken": ("broken use", ""),
    "may_break": ("use that may break", "uses that may break"),
    "untested": ("untested change", ""),
    "stale": ("stale memory", "stale memories"),
}
NOT_CHANGED = "Changed together before, but not here"
NODES_NAMED = 3
FILES_NAMED = 10
# A table's cell ends at a bare one, even inside a span of code.
PIPE = "\\|"


def edge_line(edge: Edge) -> str:
    how = evidence(edge.derivation, edge.confidence)
    return f"  {edge.source} {edge.kind} {edge.target} [{how}; {clipped(edge.evidence)}]"


def co_change_line(edge: Edge, subject: Location | None) -> str:
    """Names the other file of a pair that changes together."""
    paths = [end.removeprefix("file:") for end in (edge.source, edge.target)]
    others = " and ".join(path for path in paths if not subject or path != subject.path)
    return f"  {others} [{evidence(edge.derivation, edge.confidence)}; {clipped(edge.evidence)}]"


def heading(answer: ImpactAnswer, title: str, name: str) -> str:
    shown, total = len(getattr(answer, name)), answer.totals.get(name, 0)
    return f"{title}: {total:,}" if shown == total else f"{title}: {shown:,} of {total:,} shown"


def impact_sections(answer: ImpactAnswer) -> Iterator[str]:
    if answer.target:
        yield f"Impact of {located(answer.target)}"
    else:
        yield from review_lines(answer)
    yield heading(answer, "Code that depends on it", "results")
    yield from by_file(answer.results, name_line)
    yield from mention_lines(answer)
    yield heading(answer, "Tests that reach it", "tests")
    yield from by_file(answer.tests, name_line)
    for name, title in EDGE_LISTS.items():
        if answer.totals.get(name):
            yield heading(answer, title, name)
            yield from map(edge_line, getattr(answer, name))
    if answer.totals.get("co_changed"):
        yield heading(
            answer, "Files that change with it" if answer.target else NOT_CHANGED, "co_changed"
        )
        yield from (co_change_line(edge, answer.target) for edge in answer.co_changed)


def render_impact(request: ImpactRequest, answer: ImpactAnswer) -> str:
    if request.markdown and answer.compared:
        return "\n".join(markdown_lines(answer))
    lines: list[str] = []
    if total := answer.totals.get("candidates"):
        lines += candidate_lines(request.symbol, answer.candidates, total)
    elif answer.totals.get("changed"):
        lines += impact_sections(answer)
    if answer.next_page:
        lines.append(f"For the rest: page={answer.next_page}, or a larger limit.")
    return "\n".join(
        [*lines, *closing_lines(answer), *command_lines(answer.quick_commands, answer.commands)]
    )


def summary(answer: ImpactAnswer) -> str:
    found = (counted(n, *FINDINGS[name]) for name in FINDINGS if (n := answer.findings.get(name)))
    return ", ".join([counted(answer.totals.get("changes", 0), "definition"), *found])


def facts(change: SymbolChange) -> Iterator[str]:
    if change.users:
        yield counted(change.users, "user")
    if change.untested:
        yield "no test reaches it"
    elif change.tests is not None:
        yield counted(change.tests, "test") if change.tests else "tests reach it only by a guess"
    for title, nodes in (("routes", change.endpoints), ("tables", change.tables)):
        rest = f" and {len(nodes) - NODES_NAMED:,} more" if nodes[NODES_NAMED:] else ""
        yield from [f"{title} {', '.join(nodes[:NODES_NAMED])}{rest}"] if nodes else ()


def verb(change: SymbolChange) -> str:
    return "new signature" if change.change == ChangeKind.SIGNATURE else change.change


def use_verb(use: BrokenUse) -> str:
    return "breaks" if use.confidence >= RESOLVED else "may break"


def review_lines(answer: ImpactAnswer) -> Iterator[str]:
    yield f"{answer.compared}: {summary(answer)}"
    for each in answer.changes:
        said = "; ".join(facts(each))
        place = f"{each.symbol} ({each.path}:{each.line})"
        yield f"  {each.risk} risk, {verb(each)}: {place}{f' [{said}]' if said else ''}"
        if each.old_signature:
            yield f"    was {clipped(each.old_signature)}\n    now {clipped(each.signature)}"
    if files := [each.path for each in answer.changed if each.symbol.startswith("file:")]:
        rest = f" and {len(files) - FILES_NAMED:,} more" if files[FILES_NAMED:] else ""
        yield f"  Not parsed: {', '.join(files[:FILES_NAMED])}{rest}"
    if answer.broken:
        yield heading(answer, "Uses that it breaks or may break", "broken")
    for use in answer.broken:
        how = evidence(use.derivation, use.confidence)
        yield f"  {use.path}:{use.line} {clipped(use.source_line)}"
        yield f"    {use_verb(use)} on {use.via}: {use.reason} [{how}]"


def code(text: str) -> str:
    """A span of Markdown in which nothing of a repository's own text is markup or a mention."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return (
        f"{fence} {' '.join(text.split())} {fence}"
        if "`" in text
        else f"`{' '.join(text.split())}`"
    )


def markdown_lines(answer: ImpactAnswer) -> Iterator[str]:
    def section(title: str, name: str, items: list[str]) -> Iterator[str]:
        if items:
            yield from ("", f"**{heading(answer, title, name)}**", "")
            yield from (f"- {item}" for item in items)

    yield f"### Firsthand: {summary(answer)}\n\n{code(answer.compared)}"
    if answer.changes:
        yield "\n| Risk | Change | Definition | Place | Reach |\n|---|---|---|---|---|"
    for each in answer.changes:
        said = ", ".join(code(f) if f.startswith(("routes", "tables")) else f for f in facts(each))
        cells = (each.risk, verb(each), code(each.symbol), code(f"{each.path}:{each.line}"), said)
        yield f"| {' | '.join(cell.replace('|', PIPE) for cell in cells)} |"
    if (total := answer.totals.get("changes", 0)) > len(answer.changes):
        yield f"\n{len(answer.changes):,} of {total:,} are shown."
    broken = [
        f"{code(f'{use.path}:{use.line}')} {use_verb(use)} on {code(use.via)}: {use.reason}"
        for use in answer.broken
    ]
    yield from section("Uses that it breaks or may break", "broken", broken)
    partners = [
        f"{code(each.source[5:])} and {code(each.target[5:])} ({each.evidence})"
        for each in answer.co_changed
    ]
    yield from section(NOT_CHANGED, "co_changed", partners)
    if answer.remembered:
        yield "\n**Remembered (from memory, not from the code)**\n"
    for memory in answer.remembered:
        warning = f" (stale: {code(memory.warning)})" if memory.warning else ""
        yield f"- {memory.kind} on {code(memory.about)}: {code(memory.text)}{warning}"
    if answer.commands:
        yield f"\n**Tests that may reach it: {answer.totals.get('tests', 0):,}**\n"
        yield from (f"- {code(each)}" for each in answer.commands)
    yield from (f"\n{code(note)}" for note in caveats(answer.state, answer.notes))


def failures(request: ImpactRequest, answer: ImpactAnswer) -> str:
    """An answer that could not look is no pass."""
    if request.fail_on and answer.state in (State.BUILDING, State.STALE):
        return "the index is not current; run `firsthand index` first"
    found = (
        f"{name} ({answer.findings[name]:,})"
        for name in request.fail_on
        if answer.findings.get(name)
    )
    return ", ".join(found)


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        CodeService.impact,
        Profile.LOCAL,
        "What changing a symbol may break. With no symbol, reviews your change: broken callers, "
        "untested code and the test command.",
        render_impact,
        optional=("symbol",),
        hints={
            "symbol": "Symbol, file, folder, table:NAME, commit:SHA or A..B",
            "base": "Review since this branch",
        },
        cli_only=("fail_on", "markdown"),
        failures=failures,
    ),
)
