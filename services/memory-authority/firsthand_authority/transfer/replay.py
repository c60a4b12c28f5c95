"""Keeps the journal to what no backup holds, and replays it onto one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from firsthand.errors import Exhausted
from firsthand_authority.model.records import Span
from firsthand_authority.storage import changes, episodes
from firsthand_authority.storage.sqlite.database import Store
from firsthand_authority.storage.sqlite.journal import Journal
from firsthand_authority.storage.transaction import Dangling, Transaction
from firsthand_authority.transfer import exports
from firsthand_authority.transfer.merge import Merge


@contextmanager
def shortening(store: Store) -> Iterator[None]:
    """Drops the writes that came before the block, which makes a backup of them."""
    with store.journal.rewriting:
        position = None
        # A backup to another disk must work when the store's own is full.
        with suppress(Exhausted):
            position = _position(store)
        yield
        if position:
            write, size = position
            with suppress(Exhausted):
                store.journal.draft(write, (), write)
                with store.writer():
                    store.journal.replace_start(size)


def renew(store: Store) -> None:
    """No backup leads up to a store that was purged or restored, so the journal takes all of it."""
    with store.journal.rewriting:
        with store.reading() as tx:
            epoch = changes.epoch(tx)
            if changes.journaled_epoch(tx) == epoch:
                return
        write, size = _position(store)
        with store.reading() as tx:
            store.journal.draft(0, exports.records(tx), write)
        with store.writing() as tx:
            store.journal.replace_start(size)
            changes.set_journaled_epoch(tx, epoch)


def replay(tx: Transaction, journal: Journal) -> str:
    """Adds the journal's writes to a copy of a backup. Returns what is missing, if anything."""
    first, copied = journal.first(), changes.last_write(tx)
    merge, unusable = _Replay(), 0
    for records in journal.writes():
        try:
            for record in records or ():
                merge.add(tx, record)
        except Dangling:
            records = None
        unusable += records is None
        tx.recorded.clear()
    merge.derive(tx)
    if first is not None and first > copied:
        return "the writes between this backup and the latest one are not in it"
    if first is None or unusable:
        return f"{journal.path} was damaged too, so some writes since the backup may be lost"
    return ""


def _position(store: Store) -> tuple[int, int]:
    """The latest write, and where the journal's next will start."""
    with store.writing() as tx:
        return changes.last_write(tx), store.journal.size()


class _Replay(Merge):
    def _revise(self, tx: Transaction, span: Span) -> bool:
        """The later word on an episode holds. Its repository may have been united since."""
        (old,) = episodes.get(tx, [span.id])
        episodes.update(tx, old, replace(span, audience=old.audience, repository=old.repository))
        return True
