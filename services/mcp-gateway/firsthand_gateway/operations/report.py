"""`graph_report`: a repository on one page."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from posixpath import commonpath, dirname
from typing import Any

from firsthand.messages.common import State
from firsthand.messages.graph import (
    Community,
    GraphReportRequest,
    GraphReportResponse,
    GraphService,
    Part,
)
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.operations.graph import framed, placed
from firsthand_gateway.wording import counted, cut, more

# With these, the text is about 600 tokens. JSON has the rest.
PARTS_SHOWN = 8
LONGEST_DOC = 60
LONGEST_LIST = 240
LINKS_SHOWN = 8
MEMBERS_SHOWN = 3


def listed(items: Sequence[str], separator: str = ", ") -> str:
    """As many as fit on a line, and the number of the others."""
    shown = list(items[:1])
    for item in items[1:]:
        if len(separator.join([*shown, item])) > LONGEST_LIST:
            return f"{separator.join(shown)} and {len(items) - len(shown):,} more"
        shown.append(item)
    return separator.join(shown)


def part_line(part: Part, top: str) -> str:
    size = f" ({part.files:,} files)" if part.files > 1 else ""
    doc = f" {cut(part.doc, LONGEST_DOC)}" if part.doc else ""
    names = f" [{', '.join(part.names)}]" if part.names else ""
    path = part.path.removeprefix(top)
    return f"  {'directly in it' if path == '*' else path}{size}{doc}{names}"


def route_groups(routes: Sequence[str]) -> Sequence[str]:
    """The routes themselves if they fit, or else how many each prefix has."""
    if len(", ".join(routes)) <= LONGEST_LIST:
        return routes
    paths = [route.partition(" ")[2].split("/") for route in routes]
    for depth in range(2, max(map(len, paths)) + 1):
        groups = Counter("/".join(path[:depth]) for path in paths)
        if max(groups.values()) <= len(routes) / 2:
            return [f"{prefix} ({count:,})" for prefix, count in groups.most_common()]
    return routes


def overview_lines(answer: GraphReportResponse) -> Iterator[str]:
    if answer.purpose:
        yield f"In its own words: {answer.purpose}"
    yield f"Files of its own code: {counts_line(answer.languages)}"
    top = commonpath([dirname(part.path.rstrip("/")) for part in answer.parts] or [""])
    top += "/" if top else ""
    if answer.parts:
        yield f"Parts{f' of {top}' if top else ''}, largest first, with their main names:"
        yield from (part_line(part, top) for part in answer.parts[:PARTS_SHOWN])
    if smaller := [part.path.removeprefix(top) for part in answer.parts[PARTS_SHOWN:]]:
        yield f"  Smaller: {listed(smaller)}"
    starts = [f"{each.name} {each.path}:{each.line}".strip() for each in answer.entry_points]
    # Just after a restart, only the source files are known.
    found = "is known yet" if answer.state == State.STALE else "was found"
    yield f"Starts at: {listed(starts) or f'no entry point {found}'}"
    yield f"Build and test (not tried): {listed(answer.commands, '; ') or f'no command {found}'}"
    if answer.routes:
        yield f"{counted(len(answer.routes), 'endpoint')}: {listed(route_groups(answer.routes))}"
    if answer.tables:
        yield f"{counted(len(answer.tables), 'table')}, most used first: {listed(answer.tables)}"


def counts_line(counts: Mapping[str, int]) -> str:
    largest_first = sorted(counts.items(), key=lambda count: (-count[1], count[0]))
    return ", ".join(f"{count:,} {name}" for name, count in largest_first) or "none"


def community_lines(community: Community) -> Iterator[str]:
    size = f"{counted(community.size, 'member')}, {counted(community.symbols, 'symbol')}"
    yield f"  {community.id}. {community.label} ({size}, {community.cohesion:.0%} inside)"
    names = [node.name for node in community.nodes] or community.members[:MEMBERS_SHOWN]
    yield f"     {', '.join(names)}"


def detail_lines(answer: GraphReportResponse) -> Iterator[str]:
    yield f"Nodes: {counts_line(answer.node_counts)}"
    yield f"Edges: {counts_line(answer.edge_counts)}"
    if answer.most_connected:
        yield "Most connected, by neighbours over resolved edges:"
        yield from (f"  {node.degree} {node.kind} {placed(node)}" for node in answer.most_connected)
    if answer.communities:
        yield "Communities of files, tables and endpoints, each with its most connected nodes:"
        yield from (line for each in answer.communities for line in community_lines(each))
    if links := answer.links[:LINKS_SHOWN]:
        spelt = (f"{link.source}->{link.target} ({link.weight:,})" for link in links)
        yield f"Heaviest links between them: {', '.join(spelt)}"
    yield from more(len(answer.communities), answer.total, answer.next_page)


def render_report(request: GraphReportRequest, answer: GraphReportResponse) -> str:
    details = detail_lines(answer) if request.limit or request.page else ()
    lines = (*overview_lines(answer), *details)
    return framed(answer, () if answer.state == State.BUILDING else lines)


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        GraphService.graph_report,
        Profile.LOCAL,
        "A one-page map of a repository: parts, entry points, commands, routes and tables.",
        render_report,
        cli_only=("community",),
    ),
)
