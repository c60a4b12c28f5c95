"""Records the aliases of the repositories that are written in. A read never comes here."""

from collections.abc import Collection

from firsthand.messages.common import Repository
from firsthand_authority.access import limits, members, scopes
from firsthand_authority.access.repositories import (
    CONTAINER,
    Checkout,
    known,
    repository_id,
    unused_id,
)
from firsthand_authority.model.aliases import CHECKOUT, FORMER, labelled, origins
from firsthand_authority.model.export_format import KnownRepository
from firsthand_authority.storage import repositories
from firsthand_authority.storage.transaction import Transaction


def author(tx: Transaction, request: scopes.Scoped) -> scopes.Reader:
    """Who writes, with their repository recorded."""
    learn(tx, request.caller.repository if request.caller else None)
    return scopes.reader(tx, request)


def learn(tx: Transaction, repository: Repository | None) -> str:
    """Records what a writer's checkout shows, and returns its repository's id."""
    if repository is None or not repository.aliases:
        return ""
    checkout, found = Checkout.of(repository), repository_id(tx, repository)
    old = repositories.aliases(tx, [found]).get(found, set())
    new = old | {checkout.origin, checkout.mark, *checkout.roots} - {""}
    name = ""
    if not old or (checkout.origin and checkout.origin not in old):
        name = limits.tidied(repository.name, limits.POINTER, "repository")
        new.discard(FORMER + checkout.origin)
        # The old origin may be a starter's, and its next clone must not find this project there.
        if len(left := origins(old)) == 1:
            new = new - {*left} | {FORMER + left[0]}
    # Someone who could change a restricted repository's origin could part it from its restriction.
    if new != old and CONTAINER + found not in members.closed(tx, members.asking(tx)):
        limits.within(max(map(len, new - old)), limits.POINTER, "repository")
        repositories.save(tx, found, new, name)
    return found


def mentioned(tx: Transaction, repository: Repository | None) -> str:
    """The id of an anchor's repository. Late anchors follow a read, so a known one is unchanged."""
    return (repository and known(tx, Checkout.of(repository))) or learn(tx, repository)


def adopt(tx: Transaction, foreign: KnownRepository, besides: Collection[str]) -> str:
    """Records a repository of another store, and returns its id here. It never joins two.

    `besides` holds the ids that other repositories of the same export have been given.
    """
    found = _counterpart(tx, foreign, besides)
    old = repositories.aliases(tx, [found]).get(found, set())
    taken = {each for each in origins(foreign.aliases) if repositories.with_alias(tx, [each])}
    new = old | set(foreign.aliases) - taken
    new -= {each for each in new if FORMER + each in new}
    if new != old:
        repositories.save(tx, found, new, "" if old else foreign.name)
    return found


def _counterpart(tx: Transaction, foreign: KnownRepository, besides: Collection[str]) -> str:
    namesake = repositories.aliases(tx, [foreign.id]).get(foreign.id, set())
    if all(each in namesake or FORMER + each in namesake for each in foreign.aliases):
        return foreign.id
    mark = min(labelled(foreign.aliases, CHECKOUT), default="").removeprefix(CHECKOUT)
    checkout = Checkout.of(Repository(aliases=tuple(foreign.aliases), checkout=mark))
    owners = repositories.with_alias(tx, origins(foreign.aliases))
    found = owners[0] if owners else known(tx, checkout, besides)
    return found or (unused_id(tx, min(foreign.aliases)) if namesake else foreign.id)
