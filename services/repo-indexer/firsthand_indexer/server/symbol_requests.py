"""Handles a `symbol` argument that names an endpoint, or text that is no symbol."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from firsthand.errors import BadInput, NotFound
from firsthand.messages.code import (
    CallsRequest,
    DefsRequest,
    ImpactRequest,
    ImplsRequest,
    RefsRequest,
)
from firsthand.messages.history import HistoryRequest, IntentRequest, TestsRequest
from firsthand_indexer.answers.across.crossings import Crossings
from firsthand_indexer.answers.code import sites, text
from firsthand_indexer.answers.lookup.spelling import find_nodes, is_endpoint
from firsthand_indexer.model.nodes import CONFIG, ENV, HTTP
from firsthand_indexer.snapshot import symbol_names
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.workspace.registry import WorkTrees

Request = TypeVar(
    "Request",
    DefsRequest,
    RefsRequest,
    CallsRequest,
    ImplsRequest,
    ImpactRequest,
    TestsRequest,
    IntentRequest,
    HistoryRequest,
)
Answer = TypeVar("Answer")


def answer(
    trees: WorkTrees, view: View, request: Request, query: Callable[[View, Request], Answer]
) -> Answer:
    """An endpoint stands for its handler, unless its uses are asked for. An unknown name is
    looked for as text."""
    typed = request.symbol.strip()
    if typed.startswith(ENV):
        view = trees.view(request.repo, wait_for=(CONFIG,))
    if is_endpoint(typed):
        view = trees.view(request.repo, wait_for=(HTTP,))
        takes_it = query in (sites.refs, sites.callers) or (query is sites.defs and "RPC " in typed)
        # A route's inline handler is a symbol with such a name.
        if not takes_it and not view.matches(typed):
            return query(view, replace(request, symbol=_handler(view, typed)))
    try:
        return query(view, request)
    except NotFound as error:
        if error.reason != symbol_names.NO_SUCH_SYMBOL:
            raise
        raise NotFound(str(error), text.hint(view, typed), reason=error.reason) from error


def crossings(trees: WorkTrees, view: View, across: bool) -> Crossings:
    return Crossings(view, trees.neighbours(view.root, wait=across), thorough=across)


def _handler(view: View, typed: str) -> str:
    (endpoint,) = find_nodes(view, None, typed)
    links = [link for link in view.links(endpoint) if link.kind == "serves"]
    surest = max((link.confidence for link in links), default=0)
    handlers = view.symbols_of({link.source: None for link in links if link.confidence == surest})
    places = [f"{each.path}:{each.line}" if each.parent else each.path for each in handlers]
    if not places:
        raise NotFound(f"No handler of {endpoint} is known.", "`requests` lists those that are.")
    if places[1:]:
        raise BadInput(f"{endpoint} has several handlers.", f"Name one: {', '.join(places)}.")
    return places[0]
