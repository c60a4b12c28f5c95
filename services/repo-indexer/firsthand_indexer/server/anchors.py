"""Handlers for anchors."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

from firsthand import config, repository
from firsthand.messages.anchors import (
    AnchorService,
    CheckAnchorsRequest,
    CheckAnchorsResponse,
    ResolveAnchorsRequest,
    ResolveAnchorsResponse,
)
from firsthand.rpc import context
from firsthand.rpc.methods import Handler
from firsthand_indexer.answers.anchors import check, resolve
from firsthand_indexer.answers.anchors.checkout import Checkout
from firsthand_indexer.workspace.registry import WorkTrees

DEFAULT_CHECK_SECONDS = 2.0


def resolve_anchors(trees: WorkTrees, request: ResolveAnchorsRequest) -> ResolveAnchorsResponse:
    checkout = _checkout(trees, request.repo, request.budget_seconds)
    identity = repository.identify(checkout.root, config.identity(trees.home).machine)
    return resolve.resolve(checkout, identity, request)


def check_anchors(trees: WorkTrees, request: CheckAnchorsRequest) -> CheckAnchorsResponse:
    checkout = _checkout(trees, request.repo, request.budget_seconds or DEFAULT_CHECK_SECONDS)
    checks = check.check_all(checkout, request.anchors)
    if request.with_diffs:
        checks = tuple(map(partial(check.with_diff, checkout), request.anchors, checks))
    return CheckAnchorsResponse(checks=checks)


def _checkout(trees: WorkTrees, repo: str, seconds: float) -> Checkout:
    return Checkout(trees, repo, min(seconds, context.current().remaining()))


def handlers(trees: WorkTrees, cleanup: ExitStack) -> Sequence[Handler]:
    return (
        AnchorService.resolve_anchors.to(lambda request: resolve_anchors(trees, request)),
        AnchorService.check_anchors.to(lambda request: check_anchors(trees, request)),
    )
