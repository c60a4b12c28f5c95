"""The handler for `search`."""

from collections.abc import Sequence
from contextlib import ExitStack

from firsthand.messages.search import SearchRequest, SearchResponse, SearchService
from firsthand.rpc.methods import Handler
from firsthand_indexer.domains.search.answer import search
from firsthand_indexer.domains.search.domain import DOMAIN
from firsthand_indexer.workspace.registry import WorkTrees


def handlers(trees: WorkTrees, cleanup: ExitStack) -> Sequence[Handler]:
    def find(request: SearchRequest) -> SearchResponse:
        # Routes, tables and commits add to the ranking as they stand, and are not waited for.
        return search(trees.view(request.repo, wait_for=(DOMAIN,)), request)

    return (SearchService.search.to(find),)
