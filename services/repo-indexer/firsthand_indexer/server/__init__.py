"""The repo-indexer's RPCs. Each area's module gives its own handlers."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from firsthand.rpc import server
from firsthand_indexer.server import anchors, code, graph, history, rooms, runtime, search
from firsthand_indexer.server.work_tree_notes import with_work_tree
from firsthand_indexer.workspace.registry import WorkTrees

AREAS = (code, search, graph, history, runtime, anchors, rooms)


@contextmanager
def opened(home: Path) -> Iterator[server.Service]:
    with WorkTrees(home) as trees, ExitStack() as cleanup:
        handlers = (each for area in AREAS for each in area.handlers(trees, cleanup))
        yield server.Service([with_work_tree(trees, handler) for handler in handlers])
