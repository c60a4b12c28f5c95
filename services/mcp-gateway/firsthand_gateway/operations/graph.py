"""Questions about the whole graph."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from firsthand.confidence import RESOLVED
from firsthand.messages.common import Edge, State
from firsthand.messages.graph import (
    ConnectedNode,
    GraphNode,
    GraphQueryRequest,
    GraphQueryResponse,
    GraphReportResponse,
    GraphService,
    PathRequest,
    PathResponse,
)
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import caveats, counted, cut, evidence, more

# JSON has the rest of each.
LONGEST_EVIDENCE = 160
LONGEST_ROW = 400


def placed(node: GraphNode | ConnectedNode) -> str:
    place = f"{node.name} ({node.path}:{node.line})" if node.line else node.name
    return f"{place} in {node.repo}" if isinstance(node, GraphNode) and node.repo else place


def step_line(edge: Edge, start: str) -> str:
    """An edge as it is walked from `start`."""
    arrow = f"--{edge.kind}-->" if edge.source == start else f"<--{edge.kind}--"
    seen = f"; {cut(edge.evidence, LONGEST_EVIDENCE)}" if edge.evidence else ""
    return f"{arrow} [{edge.domain}, {evidence(edge.derivation, edge.confidence)}{seen}]"


def framed(
    answer: PathResponse | GraphQueryResponse | GraphReportResponse, lines: Iterable[str]
) -> str:
    return "\n".join([*lines, *caveats(answer.state, answer.notes)])


def candidate_lines(candidates: Iterable[GraphNode]) -> Iterator[str]:
    yield "Ask again with one of these, by name or path:line:"
    yield from (f"  {placed(node)}" for node in candidates)


def shared_callee(answer: PathResponse) -> str:
    for first, second in pairwise(answer.edges):
        if first.kind == second.kind == "calls" and first.target == second.target:
            return first.target
    return ""


def path_lines(request: PathRequest, answer: PathResponse) -> Iterator[str]:
    if answer.candidates:
        yield from candidate_lines(answer.candidates)
    elif answer.edges:
        yield placed(answer.nodes[0])
        for index, edge in enumerate(answer.edges):
            mark = " WEAKEST" if index == answer.weakest else ""
            yield f"  {step_line(edge, answer.nodes[index].name)}{mark}"
            yield placed(answer.nodes[index + 1])
        if shared := shared_callee(answer):
            yield f"This is not one chain of calls: both sides call {shared}."
        if any(edge.confidence < RESOLVED for edge in answer.edges):
            yield f"This route rests on a guess. min_confidence={RESOLVED} follows none."
    elif answer.nodes:
        yield f"Both ends are {placed(answer.nodes[0])}."
    elif answer.state != State.BUILDING:
        wider = "" if request.hubs else " hubs=true also passes through authors, files and tests."
        yield f"No path from {request.source} to {request.target}.{wider}"


def render_path(request: PathRequest, answer: PathResponse) -> str:
    return framed(answer, path_lines(request, answer))


def row_line(row: Iterable[object]) -> str:
    cells = (
        cell
        if isinstance(cell, str) and cell.isprintable()
        else json.dumps(cell, ensure_ascii=False)
        for cell in row
    )
    return cut(" | ".join(cells), LONGEST_ROW)


def query_lines(answer: GraphQueryResponse) -> Iterator[str]:
    if answer.candidates:
        yield from candidate_lines(answer.candidates)
    elif answer.columns:
        yield f"{row_line(answer.columns)} ({counted(answer.total, 'row')})"
        yield from map(row_line, answer.rows)
    elif answer.target:
        yield f"{answer.target.kind} {placed(answer.target)}: {counted(answer.total, 'edge')}"
        for edge, node in zip(answer.edges, answer.nodes, strict=True):
            arrow, _, how = step_line(edge, answer.target.name).partition(" ")
            yield f"  {arrow} {node.name} {how}"
    elif answer.state != State.BUILDING:
        yield counted(answer.total, "node")
        yield from (f"  {node.kind} {placed(node)}" for node in answer.nodes)
    shown = len(answer.candidates or answer.rows or answer.nodes)
    yield from more(shown, answer.total, answer.next_page)


def render_query(_request: GraphQueryRequest, answer: GraphQueryResponse) -> str:
    return framed(answer, query_lines(answer))


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        GraphService.graph_query,
        Profile.LOCAL,
        "Give `search` (nodes by name), `node` (its edges) or read-only `cypher`; with none, the "
        "schema.",
        render_query,
        optional=("node",),
        hints={"kind": "Of node or edge"},
    ),
    Operation(
        GraphService.path,
        Profile.ALL,
        "The shortest route between two things, with evidence. An end is a symbol, table:NAME, "
        "GET /route, file:PATH, commit:SHA, author:NAME, entity:NAME or memory:ID.",
        render_path,
        required=("source", "target"),
        hints={"domains": "code, git, schema, http, config, coverage, memory, link"},
    ),
)
