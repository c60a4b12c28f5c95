"""Works out which scopes a caller may read and write."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from firsthand.errors import BadInput
from firsthand.messages.common import Caller
from firsthand.messages.memory import ReadScope, Scope
from firsthand.text import dates
from firsthand_authority.access import limits, members
from firsthand_authority.access.repositories import CONTAINER, Joins, repository_id
from firsthand_authority.model import timestamps
from firsthand_authority.model.records import GLOBAL
from firsthand_authority.model.timestamps import Stamp
from firsthand_authority.storage.transaction import Transaction


class Scoped(Protocol):
    """A request that names its caller."""

    @property
    def caller(self) -> Caller | None: ...
    @property
    def user(self) -> str: ...
    @property
    def container(self) -> str: ...


@dataclass(frozen=True)
class Reader:
    user: str
    machine: str
    # The id of their own repository, whatever it is joined with.
    repository: str
    # The audience of the container that they write to; empty outside any.
    container: str
    audiences: tuple[str, ...]
    # When they asked, which for a delayed write is before now.
    asked_at: datetime
    joins: Joins = field(default_factory=Joins)
    # On a team, who the server found them to be, and the containers that they may not use.
    member: str = ""
    closed: frozenset[str] = frozenset()

    def date(self, text: str, default: Stamp = "") -> Stamp:
        return timestamps.stamp(dates.parse(text, self.asked_at)) if text.strip() else default

    def audience(self, scope: Scope) -> str:
        """Who will read what this reader writes to a scope."""
        if scope == Scope.CONTAINER and not self.container:
            raise BadInput(
                "The container scope needs a container, and this folder is in no repository.",
                "Name one with `container`, or give `repo`.",
                reason="NO_CONTAINER",
            )
        if scope == Scope.CONTAINER and self.is_shut_out(self.container):
            raise members.restricted_container()
        return {Scope.USER: f"user:{self.user}", Scope.CONTAINER: self.container}.get(scope, GLOBAL)

    def is_shut_out(self, container: str) -> bool:
        """Joined repositories are one container, so a restriction on any of them holds for all."""
        return not self.closed.isdisjoint(self.joins.containers(container))


def reader(tx: Transaction, request: Scoped, scope: ReadScope = ReadScope.UNSPECIFIED) -> Reader:
    caller = request.caller or Caller()
    member = members.asking(tx, caller)
    user = member or limits.tidied(request.user or caller.user, limits.NAME, "user")
    named = limits.tidied(request.container, limits.NAME, "container")
    repository = repository_id(tx, caller.repository)
    container = container_of(named, repository)
    joins = Joins.of(tx)
    joined = [each for each in joins.containers(container) if each != container]
    closed = members.closed(tx, member)
    containers = [*joined, container] if container else []
    if not closed.isdisjoint(containers):
        containers = []
    audiences = {
        ReadScope.USER: (f"user:{user}",),
        ReadScope.USER_GLOBAL: (f"user:{user}", GLOBAL),
    }.get(scope, (f"user:{user}", *containers, GLOBAL))
    now = timestamps.moment(tx.now)
    # A caller whose clock is ahead must not write memories that are yet to start.
    asked_at = min(caller.sent_at or now, now)
    return Reader(
        user, caller.machine, repository, container, audiences, asked_at, joins, member, closed
    )


def container_of(named: str, repository: str) -> str:
    if named:
        return f"container:{named}"
    return repository and CONTAINER + repository


def scope_of(audience: str) -> Scope:
    if audience == GLOBAL:
        return Scope.GLOBAL
    return Scope.USER if audience.startswith("user:") else Scope.CONTAINER


def covers(wider: str, narrower: str) -> bool:
    """Whether all who read `narrower` may also read `wider`."""
    return wider in (GLOBAL, narrower)
