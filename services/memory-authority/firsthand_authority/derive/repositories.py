"""Learns which aliases are one repository, so that a rename or a new clone changes nothing."""

from contextlib import suppress

from firsthand.errors import Exhausted
from firsthand.messages.common import Caller, Repository
from firsthand_authority.access import limits, scopes
from firsthand_authority.derive import update
from firsthand_authority.model import ids
from firsthand_authority.model.export_format import KnownRepository
from firsthand_authority.model.records import RepositoryAlias
from firsthand_authority.storage import repositories
from firsthand_authority.storage.sqlite.database import Store
from firsthand_authority.storage.transaction import Transaction


def learn(tx: Transaction, repository: Repository | None, proposed: str = "") -> str:
    """Records a repository's aliases, and returns its id: `proposed`, if it had none."""
    if repository is None or not repository.aliases:
        return ""
    known = repositories.by_alias(tx, repository.aliases)
    kept = proposed if proposed and not known else scopes.repository_id(tx, repository)
    others = sorted({row.repository for row in known} - {kept})
    name = limits.tidied(repository.name, limits.POINTER, "repository")
    for absorbed in others:
        moved = repositories.unite(tx, kept, absorbed)
        update.refresh(tx, [each for each in moved if each.startswith(ids.MEMORY)])
        tx.touched.update([each for each in moved if each.startswith(ids.EPISODE)])
    if new := set(repository.aliases) - {row.alias for row in known}:
        for alias in new:
            limits.within(len(alias), limits.POINTER, "repository")
            tx.insert(RepositoryAlias(alias, kept, name))
        repositories.rename(tx, kept, name)
    if others or new:
        tx.recorded.append(KnownRepository(kept, name, list(repository.aliases)))
    return kept


def author(tx: Transaction, request: scopes.Scoped) -> scopes.Reader:
    """Who writes, with their repository recorded."""
    learn(tx, request.caller.repository if request.caller else None)
    return scopes.reader(tx, request)


def recognise(store: Store, caller: Caller | None) -> None:
    """Learns from a caller who only reads, when they show a known repository under a new alias."""
    repository = caller.repository if caller else None
    if repository is None or len(repository.aliases) < 2:
        return
    with store.reading() as tx:
        known = repositories.by_alias(tx, repository.aliases)
    complete = len(known) == len(set(repository.aliases))
    if known and not (complete and len({row.repository for row in known}) == 1):
        # Reading must go on when the disk is full.
        with suppress(Exhausted), store.writing() as tx:
            learn(tx, repository)
