"""Handlers for questions about code."""

from collections.abc import Sequence
from contextlib import ExitStack

from firsthand.messages.code import (
    CodeService,
    ImpactAnswer,
    ImpactRequest,
    ListReposResponse,
)
from firsthand.methods import Handler
from firsthand_indexer.queries import impact, sites
from firsthand_indexer.work_trees import WorkTrees

# Tables, endpoints and measured tests are worth a short wait; code answers never wait for history.
IMPACT_DOMAINS = ("schema", "http", "coverage")
IMPACT_PATIENCE_SECONDS = 3.0


def handlers(trees: WorkTrees, cleanup: ExitStack) -> Sequence[Handler]:
    def assess(request: ImpactRequest) -> ImpactAnswer:
        trees.view(request.repo)
        view = trees.view(request.repo, IMPACT_DOMAINS, IMPACT_PATIENCE_SECONDS)
        return impact.impact(view, request)

    return (
        CodeService.index.to(lambda request: trees.index(request.repo)),
        CodeService.list_repos.to(lambda _: ListReposResponse(repos=tuple(trees.statuses()))),
        CodeService.defs.to(lambda request: sites.defs(trees.view(request.repo), request)),
        CodeService.refs.to(lambda request: sites.refs(trees.view(request.repo), request)),
        CodeService.callers.to(lambda request: sites.callers(trees.view(request.repo), request)),
        CodeService.callees.to(lambda request: sites.callees(trees.view(request.repo), request)),
        CodeService.impls.to(lambda request: sites.impls(trees.view(request.repo), request)),
        CodeService.impact.to(assess),
    )
