"""Creates memories' anchors, and compares them with the code on this machine."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from firsthand import config, repository
from firsthand import home as homes
from firsthand.errors import FirsthandError
from firsthand.messages.anchors import (
    AnchorCheck,
    AnchorService,
    CheckAnchorsRequest,
    Drift,
    ResolveAnchorsRequest,
    TargetProblem,
)
from firsthand.messages.code import CodeService, ListReposRequest
from firsthand.messages.common import Anchor, Repository
from firsthand.messages.memory import Memory
from firsthand.rpc.methods import Request, Response, Unary
from firsthand_gateway.service.backends import Backends

CHECK_SECONDS = 2.5
# How long a write waits for a cold index. Anchors that miss it are completed later.
ABOUT_SECONDS = 6.0
MENTION_SECONDS = 0.2
# Added to a budget for the indexer to start and to answer.
SLACK_SECONDS = 2.0


@dataclass(frozen=True)
class Anchoring:
    anchors: tuple[Anchor, ...] = ()
    notes: tuple[str, ...] = ()
    complete: bool = True


@dataclass(frozen=True)
class CheckedAnchor:
    """How one anchor of one memory compares with the code now."""

    memory: Memory
    anchor: Anchor
    check: AnchorCheck

    @property
    def drifted(self) -> bool:
        return self.check.drift in (Drift.CHANGED, Drift.GONE)

    @property
    def lowers(self) -> bool:
        """Only a changed symbol that `about` named lowers a verdict. The others only warn."""
        named = self.anchor.derivation == "about" and not self.anchor.target.startswith("file:")
        return self.drifted and named

    @property
    def warning(self) -> str:
        if self.check.drift is Drift.UNCHANGED:
            return ""
        label = "stale" if self.lowers else "may be stale" if self.drifted else "unchecked"
        return f"{label}: {self.check.message}"


class Checkouts:
    """Where repositories are on this machine, for the length of one request."""

    def __init__(self, backends: Backends, repo: str) -> None:
        self._backends = backends
        self._repo = repo

    def of(self, wanted: Repository | None) -> list[str]:
        """Every work tree of a repository, the caller's first."""
        trees = {**self._current, **self._indexed}
        return [path for path, known in trees.items() if same_repository(known, wanted)]

    def first_of(self, wanted: Repository | None) -> str | None:
        for path, known in self._current.items():
            if same_repository(known, wanted):
                return path
        return next(iter(self.of(wanted)), None)

    @cached_property
    def _current(self) -> dict[str, Repository]:
        root = repository.project(self._backends.home, self._repo)
        return self._identified([root] if root else [])

    @cached_property
    def _indexed(self) -> dict[str, Repository]:
        if homes.graphs_folder(self._backends.home).exists():
            with suppress(FirsthandError):
                listed = _ask_indexer(self._backends, CodeService.list_repos, ListReposRequest(), 0)
                return self._identified(Path(repo.path) for repo in listed.repos)
        return {}

    def _identified(self, roots: Iterable[Path]) -> dict[str, Repository]:
        machine = config.identity(self._backends.home).machine
        return {str(root): repository.identify(root, machine) for root in roots if root.is_dir()}


def resolve(
    backends: Backends, repo: str, about: Sequence[str], text: str, at: datetime | None = None
) -> Anchoring:
    """The anchors for a statement, and a note on each `about` that gave none.

    An `about` that cannot be resolved does not stop the write. Without `about`, no index is
    started. With `at`, fingerprints are taken from the code as it was at that time.
    """
    home = backends.home
    about = [target for target in about if not target.startswith("entity:")]
    if not about:
        root = repository.project(home, repo)
        if root is None or not repository.is_indexed(home, root):
            return Anchoring(complete=False)
    seconds = ABOUT_SECONDS if about else MENTION_SECONDS
    request = ResolveAnchorsRequest(
        repo=repo, about=tuple(about), text=text, budget_seconds=seconds, remembered_at=at
    )
    try:
        found = _ask_indexer(backends, AnchorService.resolve_anchors, request, seconds)
    except FirsthandError as error:
        waiting = _without_fingerprints(backends, repo, about)
        notes = tuple(f"{target} has no fingerprint: {error}" for target in about)
        return Anchoring(waiting, notes, complete=False)
    later = [each.target for each in found.unresolved if each.problem is TargetProblem.NOT_READY]
    notes = tuple(f"Not anchored: {each.message}" for each in found.unresolved)
    anchors = (*found.anchors, *_without_fingerprints(backends, repo, later))
    return Anchoring(anchors, notes, found.complete)


def _without_fingerprints(
    backends: Backends, repo: str, targets: Sequence[str]
) -> tuple[Anchor, ...]:
    identity = backends.caller(repo).repository if targets else None
    return tuple(
        Anchor(repository=identity, target=target, derivation="about", confidence=1.0)
        for target in targets
        if identity
    )


def same_repository(one: Repository | None, other: Repository | None) -> bool:
    return bool(one and other and repository.same(one, other))


def check_anchors(
    backends: Backends,
    repo: str,
    memories: Iterable[Memory],
    seconds: float = CHECK_SECONDS,
    *,
    with_diffs: bool = False,
) -> list[CheckedAnchor]:
    """Never fails: an anchor that cannot be compared is `unchecked`, and says why."""
    checkouts = Checkouts(backends, repo)
    by_checkout: dict[str | None, list[tuple[Memory, Anchor]]] = defaultdict(list)
    for memory in {memory.id: memory for memory in memories}.values():
        for anchor in memory.anchors:
            by_checkout[checkouts.first_of(anchor.repository)].append((memory, anchor))
    found = []
    for checkout, pairs in by_checkout.items():
        anchors = tuple(anchor for _, anchor in pairs)
        request = CheckAnchorsRequest(
            repo=checkout or "", anchors=anchors, budget_seconds=seconds, with_diffs=with_diffs
        )
        checks = _check(backends, request)
        found += [CheckedAnchor(*pair, check) for pair, check in zip(pairs, checks, strict=True)]
    # An anchor made while the index was cold has no fingerprint, and is stored again later.
    printed = {(each.memory.id, each.check.target) for each in found if each.anchor.fingerprints}
    return [
        each
        for each in found
        if each.anchor.fingerprints or (each.memory.id, each.check.target) not in printed
    ]


def _check(backends: Backends, request: CheckAnchorsRequest) -> Sequence[AnchorCheck]:
    if not request.repo:
        return [_unchecked(anchor, _elsewhere(anchor)) for anchor in request.anchors]
    try:
        return _ask_indexer(
            backends, AnchorService.check_anchors, request, request.budget_seconds
        ).checks
    except FirsthandError as error:
        return [_unchecked(anchor, str(error)) for anchor in request.anchors]


def _ask_indexer(
    backends: Backends, method: Unary[Request, Response], request: Request, budget: float
) -> Response:
    """Calls the indexer, but fails at once if it is already known to be frozen."""
    backends.peer(method).check_awake()
    return backends.call(method, request, budget + SLACK_SECONDS)


def _elsewhere(anchor: Anchor) -> str:
    name = anchor.repository.name if anchor.repository else "its repository"
    return f"{name} is not on this machine, or not indexed here"


def _unchecked(anchor: Anchor, why: str) -> AnchorCheck:
    return AnchorCheck(
        drift=Drift.UNCHECKED, target=anchor.target, message=f"{anchor.target} ({why})"
    )
