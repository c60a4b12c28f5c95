"""Handlers for questions about git history and test runs."""

from collections.abc import Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial

from firsthand.messages.history import (
    HistoryRequest,
    HistoryResponse,
    HistoryService,
    IntentRequest,
    IntentResponse,
    TestsRequest,
    TestsResponse,
)
from firsthand.rpc.methods import Handler
from firsthand_indexer.answers.unread.notes import noted
from firsthand_indexer.domains.coverage.tests import tests
from firsthand_indexer.domains.git.history import history
from firsthand_indexer.domains.git.intent import intent
from firsthand_indexer.server.symbol_requests import answer
from firsthand_indexer.workspace.registry import WorkTrees


def handlers(trees: WorkTrees, cleanup: ExitStack) -> Sequence[Handler]:
    def explain(request: IntentRequest) -> IntentResponse:
        return answer(trees, trees.view(request.repo, wait_for=("git",)), request, intent)

    def recount(request: HistoryRequest) -> HistoryResponse:
        view = trees.view(request.repo, wait_for=("git",))
        return answer(trees, view, request, partial(history, now=datetime.now(UTC)))

    def list_tests(request: TestsRequest) -> TestsResponse:
        view = trees.view(request.repo, ("coverage", "http"))
        return noted(view, partial(answer, trees, view, request, tests), "tests")

    return (
        HistoryService.intent.to(explain),
        HistoryService.history.to(recount),
        HistoryService.tests.to(list_tests),
    )
