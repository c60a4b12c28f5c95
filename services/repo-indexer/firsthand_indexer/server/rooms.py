"""Handlers for rooms."""

from collections.abc import Sequence
from contextlib import ExitStack

from firsthand.methods import Handler
from firsthand_indexer.work_trees import WorkTrees


def handlers(trees: WorkTrees, cleanup: ExitStack) -> Sequence[Handler]:
    return ()
