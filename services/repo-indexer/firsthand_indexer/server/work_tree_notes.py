"""Makes each answer say which files it was read from, where an agent might assume others."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from firsthand.errors import NotFound
from firsthand.git import git_folders
from firsthand.rpc.methods import Handler
from firsthand_indexer.files import git_index
from firsthand_indexer.workspace.registry import WorkTrees

SPARSE = "This is a sparse checkout: the files that it leaves out were not read."


def with_work_tree(trees: WorkTrees, handler: Handler) -> Handler:
    method = handler.method
    if not (hasattr(method.request, "repo") and hasattr(method.response, "notes")):
        return handler

    def answer(request: Any) -> Any:
        root = trees.open(request.repo).root
        notes = tuple(_notes(root))
        try:
            found = handler.function(request)
        except NotFound as error:
            if not notes:
                raise
            raise NotFound(str(error), " ".join(notes), reason=error.reason) from error
        return replace(found, notes=(*found.notes, *notes)) if notes else found

    return replace(handler, function=answer)


def _notes(root: Path) -> Iterator[str]:
    with suppress(OSError, ValueError):
        if any((git_folders(root)[1] / "worktrees").iterdir()):
            yield f"Read from the work tree {root}; `repo` names another."
    if git_index.is_sparse(root):
        yield SPARSE
