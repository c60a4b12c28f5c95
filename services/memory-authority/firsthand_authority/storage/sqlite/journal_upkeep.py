"""Keeps the journal to the writes that no backup holds."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from firsthand.errors import Exhausted
from firsthand_authority.storage import changes, whole_record
from firsthand_authority.storage.sqlite.database import Store


@contextmanager
def shortening(store: Store) -> Iterator[None]:
    """Drops the writes that came before the block, which makes a backup of them."""
    with store.copying:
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
    """Rewrites the journal to hold the whole record, as is needed after a purge or a restore."""
    with store.copying:
        with store.reading() as tx:
            epoch = changes.epoch(tx)
            if changes.journaled_epoch(tx) == epoch:
                return
        write, size = _position(store)
        with store.reading() as tx:
            store.journal.draft(0, whole_record.records(tx), write)
        with store.writing() as tx:
            store.journal.replace_start(size)
            changes.set_journaled_epoch(tx, epoch)


def _position(store: Store) -> tuple[int, int]:
    """The latest write, and where the journal's next will start."""
    with store.writing() as tx:
        return changes.last_write(tx), store.journal.size()
