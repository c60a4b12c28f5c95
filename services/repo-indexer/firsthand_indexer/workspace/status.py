"""A work tree's state as `status` reports it, live or as it was last recorded."""

import json
from contextlib import suppress
from pathlib import Path

from firsthand import config, repository
from firsthand.files import write_atomically
from firsthand.messages.code import DomainStatus, RepoStatus
from firsthand.messages.common import State
from firsthand.paging import MAX_LIMIT
from firsthand_indexer.model.nodes import CODE
from firsthand_indexer.workspace.work_tree import WorkTree

RECORD = "work_tree.json"


def of_open(tree: WorkTree) -> RepoStatus:
    view, condition, builder = tree.current(), tree.condition, tree.builder
    layers = view.snapshot.layers
    symbols = sum(each.symbol_count for each in layers.segments.values())
    edges = sum(each.edge_count for each in layers.segments.values())
    cause = " ".join(view.notes)
    domains = {CODE: DomainStatus(state=view.state, cause=cause, nodes=symbols, edges=edges)}
    for name, each in view.contributions.items():
        counts = {"nodes": len(each.nodes), "edges": len(each.links)}
        counts["edges"] += sum(map(len, each.refined.values()))
        domains[name] = DomainStatus(state=each.state, cause=each.cause, **counts)
    limitation = tree.watcher.limitation
    slow = f"{limitation}. Until then each answer looks at every file." if limitation else ""
    joined = builder.joined
    return RepoStatus(
        path=str(tree.root),
        state=view.state,
        cause=cause,
        repository=repository.identify(tree.root, config.identity(tree.home).machine),
        files=sum(condition.languages.values()),
        symbols=symbols,
        edges=edges,
        languages=dict(condition.languages),
        domains=domains,
        skipped=condition.skipped[:MAX_LIMIT],
        skipped_total=len(condition.skipped),
        generation=joined.generation.number if joined else 0,
        generation_state=generation_state(tree),
        progress=tree.progress,
        watched=True,
        notes=tuple(note for note in (builder.failure, slow) if note),
    )


def generation_state(tree: WorkTree) -> State:
    with tree.changed:
        if tree.builder.joined is None:
            return State.BUILDING
        behind = tree.current().state in (State.STALE, State.BUILDING)
        return State.READY if tree.builder.is_current and not behind else State.STALE


def of_closed(home: Path, folder: Path) -> RepoStatus | None:
    if (root := recorded_root(folder)) is None or not root.is_dir():
        return None
    counts = _read(folder)
    return RepoStatus(
        path=str(root),
        state=State.STALE,
        cause="It is not being watched; the next question brings it up to date.",
        repository=repository.identify(root, config.identity(home).machine),
        files=int(counts.get("files", 0)),
        symbols=int(counts.get("symbols", 0)),
    )


def record(tree: WorkTree) -> None:
    """Notes whose folder it is. The file's time says when the work tree was last used."""
    counts = _read(tree.folder)
    if parsed := tree.current().snapshot.parsed:
        counts["files"] = sum(tree.condition.languages.values())
        counts["symbols"] = sum(each.symbol_count for each in parsed.values())
    with suppress(OSError):
        write_atomically(
            tree.folder / RECORD, json.dumps({**counts, "root": str(tree.root)}).encode()
        )


def recorded_root(folder: Path) -> Path | None:
    root = _read(folder).get("root")
    return Path(root) if isinstance(root, str) else None


def _read(folder: Path) -> dict[str, int | str]:
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
