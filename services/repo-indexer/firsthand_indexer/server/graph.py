"""Handlers for questions about the whole graph."""

from collections.abc import Sequence
from contextlib import ExitStack

from firsthand.errors import BadInput, Corrupt
from firsthand.messages.common import State
from firsthand.messages.graph import (
    GraphQueryRequest,
    GraphQueryResponse,
    GraphReportRequest,
    GraphReportResponse,
    GraphService,
    PathRequest,
    PathResponse,
    RouteRequest,
    RouteResponse,
    RouteService,
)
from firsthand.rpc.methods import Handler
from firsthand_indexer.answers.across import path as across
from firsthand_indexer.answers.cypher import guard
from firsthand_indexer.answers.cypher import query as cypher
from firsthand_indexer.answers.graph import path, query, report
from firsthand_indexer.answers.graph.neighbourhood import DOMAINS, chosen_domains
from firsthand_indexer.model.nodes import AUTHOR, COMMIT
from firsthand_indexer.server.symbol_requests import crossings
from firsthand_indexer.snapshot.store.kuzu_graph import SCHEMA
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.workspace.registry import WorkTrees

# How long a question that can do without history waits for it.
HISTORY_PATIENCE_SECONDS = 1.0


def handlers(trees: WorkTrees, cleanup: ExitStack) -> Sequence[Handler]:
    def find_path(request: PathRequest) -> PathResponse:
        view = _view(trees, request.repo, request.domains, request.source, request.target)
        if request.across and view.state != State.BUILDING:
            return across.path(crossings(trees, view, across=True), request)
        return path.path(view, request)

    def find_route(request: RouteRequest) -> RouteResponse:
        starts = (start.node for start in request.starts)
        view = _view(trees, request.repo, request.domains, request.target, *starts)
        return path.route(view, request)

    def describe(request: GraphReportRequest) -> GraphReportResponse:
        return report.report(_view(trees, request.repo, ()), request)

    return (
        GraphService.path.to(find_path),
        RouteService.route.to(find_route),
        GraphService.graph_query.to(lambda request: _query(trees, request)),
        GraphService.graph_report.to(describe),
    )


def _query(trees: WorkTrees, request: GraphQueryRequest) -> GraphQueryResponse:
    asked = [text for text in (request.node, request.search, request.cypher) if text.strip()]
    if len(asked) > 1 or not (asked or request.kind):
        raise BadInput(
            "graph_query takes one of `node`, `search` and `cypher`.",
            f"For Cypher, the graph is {SCHEMA}.",
        )
    if request.cypher.strip():
        return _cypher(trees, request)
    if asked and guard.MATCH.match(asked[0]):
        raise BadInput("That is a Cypher statement, not a name.", "Give it as `cypher`.")
    view = _view(trees, request.repo, request.domains, request.node, f"{request.kind}:")
    return (query.neighbours if request.node.strip() else query.search)(view, request)


def _cypher(trees: WorkTrees, request: GraphQueryRequest) -> GraphQueryResponse:
    if request.kind or request.direction or request.min_confidence or request.domains:
        raise BadInput(
            "`kind`, `direction`, `min_confidence` and `domains` do not apply to Cypher.",
            "Filter with WHERE.",
        )
    statement = guard.read_only(request.cypher)
    _view(trees, request.repo, ())
    try:
        return cypher.run(*trees.graph(request.repo), statement, request)
    except Corrupt:
        # A newer generation may have replaced the file meanwhile.
        return cypher.run(*trees.graph(request.repo), statement, request)


def _view(trees: WorkTrees, repo: str, domains: Sequence[str], *nodes: str) -> View:
    chosen = chosen_domains(domains)
    names_history = any(node.lower().startswith((COMMIT, AUTHOR)) for node in nodes)
    if names_history or ("git" in chosen and chosen != DOMAINS):
        return trees.view(repo, DOMAINS)
    view = trees.view(repo, [domain for domain in DOMAINS if domain != "git"])
    return trees.view(repo, ("git",), HISTORY_PATIENCE_SECONDS) if "git" in chosen else view
