"""Finds the rules about files that an agent edits: those anchored there, and adopted ones."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from firsthand import repository
from firsthand.errors import BadInput, NotFound
from firsthand.messages.common import Anchor
from firsthand.messages.gateway import FileRulesRequest, FileRulesResponse
from firsthand.messages.memory import Memory
from firsthand.messages.review import GetMemoryRequest, ReviewService
from firsthand_gateway.adopt import loaded
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.service.joins.anchored import AnchoredMemories
from firsthand_gateway.service.joins.remembered import RULES

MOST_RULES = 12
MOST_PATHS = 1000
WAIT_SECONDS = 1.0


def file_rules(
    backends: Backends, anchored: AnchoredMemories, request: FileRulesRequest
) -> FileRulesResponse:
    if len(request.paths) > MOST_PATHS:
        raise BadInput(f"`paths` has more than {MOST_PATHS:,} files.", "Ask in parts.")
    home, known = backends.home, set(request.known)
    held: dict[Path, tuple[tuple[Memory, ...], bool]] = {}
    found: dict[str, Memory] = {}
    adopted: dict[str, Path] = {}
    for path in (Path(request.repo, each).resolve() for each in request.paths):
        folder = next(filter(Path.is_dir, path.parents), path)
        if not (root := repository.project(home, str(folder))):
            continue
        if root not in held:
            held[root] = anchored.ask(str(root)).memories(WAIT_SECONDS)
        known |= loaded.by_host(home, request.repo, request.host, str(path))
        found |= {each.id: each for each in _anchored_in(held[root][0], path.relative_to(root))}
        adopted |= dict.fromkeys(loaded.governing(home, str(path)), root)
    rules = [each for each in found.values() if each.id not in known]
    rest = [(name, root) for name, root in adopted.items() if name not in known | found.keys()]
    while rest and len(rules) < MOST_RULES:
        rules += _if_current(backends, *rest.pop(0))
    return FileRulesResponse(
        memories=tuple(rules[:MOST_RULES]),
        omitted=len(rules[MOST_RULES:]) + len(rest),
        incomplete=not all(is_current for _, is_current in held.values()),
    )


def _anchored_in(memories: tuple[Memory, ...], path: Path) -> list[Memory]:
    """Those whose author named the place come before those that only mention it."""

    def sureness(memory: Memory) -> float:
        return max((each.confidence for each in memory.anchors if _is_in(each, path)), default=0)

    rules = (each for each in memories if each.kind in RULES and not each.tentative)
    return sorted(filter(sureness, rules), key=sureness, reverse=True)


def _is_in(anchor: Anchor, path: Path) -> bool:
    places = (each.path for each in anchor.fingerprints)
    return anchor.target == f"file:{path}" or str(path) in places


def _if_current(backends: Backends, name: str, root: Path) -> Iterator[Memory]:
    # It may have been purged since it was adopted.
    with suppress(NotFound):
        lookup = GetMemoryRequest(id=name, limit=1, repo=str(root))
        memory = backends.call(ReviewService.get_memory, lookup).memory
        if memory and not (memory.valid_to or memory.invalidated or memory.tentative):
            yield memory
