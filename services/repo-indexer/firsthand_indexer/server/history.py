"""Handlers for questions about git history and test runs."""

from collections.abc import Sequence
from contextlib import ExitStack
from datetime import UTC, datetime

from firsthand.messages.history import (
    HistoryRequest,
    HistoryResponse,
    HistoryService,
    IntentRequest,
    IntentResponse,
    TestsRequest,
    TestsResponse,
)
from firsthand.methods import Handler
from firsthand_indexer.domains.coverage.tests import tests
from firsthand_indexer.domains.git.history import history
from firsthand_indexer.domains.git.intent import intent
from firsthand_indexer.work_trees import WorkTrees


def handlers(trees: WorkTrees, cleanup: ExitStack) -> Sequence[Handler]:
    def explain(request: IntentRequest) -> IntentResponse:
        return intent(trees.view(request.repo, wait_for=("git",)), request)

    def recount(request: HistoryRequest) -> HistoryResponse:
        return history(trees.view(request.repo, wait_for=("git",)), request, datetime.now(UTC))

    def list_tests(request: TestsRequest) -> TestsResponse:
        return tests(trees.view(request.repo, wait_for=("coverage",)), request)

    return (
        HistoryService.intent.to(explain),
        HistoryService.history.to(recount),
        HistoryService.tests.to(list_tests),
    )
