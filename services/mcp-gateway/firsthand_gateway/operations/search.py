"""Finding code from plain words."""

from collections.abc import Iterator, Sequence
from typing import Any

from firsthand.messages.common import State
from firsthand.messages.search import SearchRequest, SearchResponse, SearchResult, SearchService
from firsthand_gateway.operations.code import clipped, source_lines, within_file
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import caveats, more, remembered_section

# Later results on a page show one matching line and one reason each. JSON has the others.
RESULTS_IN_FULL = 3


def result_lines(result: SearchResult, earlier: Sequence[SearchResult]) -> Iterator[str]:
    in_full = len(earlier) < RESULTS_IN_FULL
    said = {reason for each in earlier if each.path == result.path for reason in each.why}
    why = [reason for reason in result.why if reason not in said] or result.why[-1:]
    is_definition = result.kind not in ("text", "module")
    name = f" {within_file(result)}" if is_definition else ""
    role = "" if result.role == "code" else f" ({result.role})"
    reasons = "; ".join(map(clipped, why if in_full else why[:1]))
    yield f"{result.path}:{result.line}{name}{role} [{reasons}]"
    if result.source or result.source_note:
        yield from source_lines(result)
        return
    shown = {result.line: result.signature} if is_definition and result.signature else {}
    matches = [each for each in result.matches if each.line not in shown]
    shown |= {m.line: m.text for m in matches[: None if in_full else 1]}
    yield from (f"  {line} {clipped(text)}" for line, text in sorted(shown.items()))


def render_search(_request: SearchRequest, answer: SearchResponse) -> str:
    found = answer.results
    lines = [line for at, each in enumerate(found) for line in result_lines(each, found[:at])]
    if not answer.total and answer.state != State.BUILDING:
        lines.append("Nothing matches. `refs` with text=true finds exact text in any file.")
    lines += more(len(answer.results), answer.total, answer.next_page)
    lines += remembered_section(answer.remembered)
    return "\n".join([*lines, *caveats(answer.state, answer.notes)])


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        SearchService.search,
        Profile.LOCAL,
        "Find code from plain words, a stack trace or a whole issue: ranked symbols and their "
        "matching lines.",
        render_search,
        required=("query",),
        hints={
            "kind": "function, test, docs, config…",
            "source": "Add bodies",
        },
    ),
)
