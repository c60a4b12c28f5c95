"""Handlers for the schema and for HTTP."""

from collections.abc import Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial

from firsthand.messages.runtime import (
    RequestsAnswer,
    RequestsRequest,
    RuntimeService,
    SchemaAnswer,
    SchemaRequest,
)
from firsthand.process.background import repeating
from firsthand.rpc.methods import Handler
from firsthand_indexer.answers.unread.notes import noted
from firsthand_indexer.domains.http import answers as http_answers
from firsthand_indexer.domains.http.capture.store import expire_all
from firsthand_indexer.domains.http.domain import HttpDomain
from firsthand_indexer.domains.schema import answers as schema_answers
from firsthand_indexer.domains.schema.domain import SchemaDomain
from firsthand_indexer.workspace.registry import WorkTrees

# How long an expired exchange may stay on disk when no proxy runs and nobody asks.
EXPIRY_SECONDS = 60.0


def schema(trees: WorkTrees, request: SchemaRequest) -> SchemaAnswer:
    domain = trees.open(request.repo).current().domain(SchemaDomain)
    named = schema_answers.read_databases(domain, request, datetime.now(UTC))
    view = trees.view(request.repo, wait_for=(SchemaDomain.name,))
    ask = partial(schema_answers.answer, view, request, named)
    return ask() if named else noted(view, ask, "tables")


def requests(trees: WorkTrees, request: RequestsRequest) -> RequestsAnswer:
    view = trees.view(request.repo, wait_for=(HttpDomain.name,))
    ask = partial(http_answers.answer, view, request)
    return ask() if request.id else noted(view, ask, "routes")


def handlers(trees: WorkTrees, cleanup: ExitStack) -> Sequence[Handler]:
    expire = repeating("expiry", lambda: expire_all(trees.home, datetime.now(UTC)), EXPIRY_SECONDS)
    cleanup.enter_context(expire)
    return (
        RuntimeService.schema.to(lambda request: schema(trees, request)),
        RuntimeService.requests.to(lambda request: requests(trees, request)),
    )
