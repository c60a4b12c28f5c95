"""Handlers for questions about code."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TypeVar

from firsthand.errors import BadInput
from firsthand.messages.code import (
    CallsRequest,
    CodeAnswer,
    CodeService,
    DefsRequest,
    ImpactAnswer,
    ImpactRequest,
    ListReposResponse,
    RefsRequest,
)
from firsthand.messages.common import State
from firsthand.rpc.methods import Handler
from firsthand_indexer.answers.across import uses
from firsthand_indexer.answers.code import impact, reading, requested, sites, text
from firsthand_indexer.answers.lookup.shortfall import shortfall
from firsthand_indexer.answers.unread.notes import noted
from firsthand_indexer.model.nodes import CONFIG, ENDPOINT, HTTP, TABLE
from firsthand_indexer.navigation.changes import revisions
from firsthand_indexer.server.symbol_requests import Answer, Request, answer, crossings
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.workspace.registry import WorkTrees

Use = TypeVar("Use", RefsRequest, CallsRequest)

# Tables, endpoints and measured tests are worth a short wait, and for a change so is history.
IMPACT_DOMAINS = ("schema", "http", "config", "coverage")
IMPACT_PATIENCE_SECONDS = 3.0


def handlers(trees: WorkTrees, cleanup: ExitStack) -> Sequence[Handler]:
    def about(query: Callable[[View, Request], Answer]) -> Callable[[Request], Answer]:
        return lambda request: answer(trees, trees.view(request.repo), request, query)

    def with_requests(query: Callable[[View, Use], CodeAnswer], request: Use) -> CodeAnswer:
        """Only a question about a handler waits for the requests in the latest saves."""
        view = trees.view(request.repo)
        is_stale = view.contribution(HTTP).state is State.STALE
        if is_served := is_stale and requested.is_handler(view, request.symbol):
            view = trees.view(request.repo, (HTTP,), IMPACT_PATIENCE_SECONDS)
        if request.across:
            view = trees.view(request.repo, (HTTP, CONFIG))
        found: CodeAnswer = answer(trees, view, request, query)
        if found.target and found.target.symbol.startswith(ENDPOINT):
            view, is_served = trees.view(request.repo), True
        if is_served and view.contribution(HTTP).state is State.STALE:
            found = replace(found, notes=(*found.notes, shortfall(view, HTTP)))
        return uses.with_uses(crossings(trees, view, request.across), request, found)

    def find_callees(request: CallsRequest) -> CodeAnswer:
        if request.across:
            raise BadInput("`callees` does not look across repositories.", "`path` does.")
        return about(sites.callees)(request)

    def define(request: DefsRequest) -> CodeAnswer:
        view = trees.view(request.repo)
        return reading.defs(view, request, lambda each: answer(trees, view, each, sites.defs))

    def find_uses(request: RefsRequest) -> CodeAnswer:
        if text.is_asked_for(request):
            return sites.lines_with(trees.view(request.repo), request)
        return with_requests(sites.refs, request)

    def assess(request: ImpactRequest) -> ImpactAnswer:
        trees.view(request.repo, ("schema",) if request.symbol.startswith(TABLE) else ())
        view = trees.view(request.repo, IMPACT_DOMAINS, IMPACT_PATIENCE_SECONDS)
        if revisions.is_asked_for(view, request.symbol, request.base):
            view = trees.view(request.repo, ("git",), IMPACT_PATIENCE_SECONDS)
        ask = partial(answer, trees, view, query=impact.impact)
        found = noted(view, partial(ask, request), "routes", "tables", "tests")
        return uses.with_dependants(crossings(trees, view, request.across), request, found, ask)

    return (
        CodeService.index.to(lambda request: trees.index(request.repo)),
        CodeService.list_repos.to(lambda _: ListReposResponse(repos=tuple(trees.statuses()))),
        CodeService.defs.to(define),
        CodeService.refs.to(find_uses),
        CodeService.callers.to(lambda request: with_requests(sites.callers, request)),
        CodeService.callees.to(find_callees),
        CodeService.impls.to(about(sites.impls)),
        CodeService.impact.to(assess),
    )
