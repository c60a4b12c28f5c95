"""Finding code from plain words."""

from collections.abc import Iterator
from typing import Any

from firsthand.messages.common import State
from firsthand.messages.search import SearchRequest, SearchResponse, SearchResult, SearchService
from firsthand_gateway.operations.code import clipped, source_lines, within_file
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import caveats, more, remembered_section

# Later results on a page show one matching line each. JSON has the other.
RESULTS_IN_FULL = 3


def result_lines(position: int, result: SearchResult) -> Iterator[str]:
    is_definition = result.kind not in ("text", "module")
    name = f" {within_file(result)}" if is_definition else ""
    role = "" if result.role == "code" else f" ({result.role})"
    yield f"{result.path}:{result.line}{name}{role} [{'; '.join(map(clipped, result.why))}]"
    if result.source or result.source_note:
        yield from source_lines(result)
        return
    shown = {result.line: result.signature} if is_definition and result.signature else {}
    matches = [each for each in result.matches if each.line not in shown]
    shown |= {m.line: m.text for m in matches[: None if position < RESULTS_IN_FULL else 1]}
    yield from (f"  {line} {clipped(text)}" for line, text in sorted(shown.items()))


def render_search(_request: SearchRequest, answer: SearchResponse) -> str:
    lines = [line for each in enumerate(answer.results) for line in result_lines(*each)]
    if not answer.total and answer.state != State.BUILDING:
        lines.append("Nothing matches. `refs` with text=true finds exact text in any file.")
    lines += more(len(answer.results), answer.total, answer.next_page)
    lines += remembered_section(answer.remembered)
    return "\n".join([*lines, *caveats(answer.state, answer.notes)])


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        SearchService.search,
        Profile.LOCAL,
        "Find code from plain words, an error, a stack trace or a whole issue: ranked symbols "
        "with their matching lines. Start here when you have no symbol's name.",
        render_search,
        required=("query",),
        hints={
            "path": "File, folder or glob",
            "kind": "function, class, test, docs, config…",
            "source": "Add the first 3 bodies",
        },
    ),
)
