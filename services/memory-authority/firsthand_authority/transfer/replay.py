"""Replays the journal onto a copy of a backup."""

from firsthand_authority.model import ids
from firsthand_authority.model.export_format import KnownRepository
from firsthand_authority.model.records import GLOBAL, Change, Correction, Effect, Episode
from firsthand_authority.storage import changes, episodes, repositories
from firsthand_authority.storage.sqlite.journal import Journal
from firsthand_authority.storage.transaction import Dangling, Transaction
from firsthand_authority.transfer.merge import Merge, in_place_of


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


class _Replay(Merge):
    """The journal is this store's own, so its ids hold, and so does its later word on anything."""

    def _add_repository(self, tx: Transaction, foreign: KnownRepository) -> bool:
        if foreign.whole:
            repositories.save(tx, foreign.id, foreign.aliases, foreign.name)
            return True
        # Up to 0.2.0 a line gave what one caller showed, and joined all who shared any of it.
        owners = repositories.aliases(tx, repositories.with_alias(tx, foreign.aliases))
        kept, *others = owners or [foreign.id]
        unknown = set(foreign.aliases).difference(*owners.values())
        repositories.save(tx, kept, unknown | owners.get(kept, set()), foreign.name)
        for other in others:
            made = ids.make(ids.CORRECTION, kept, other)
            summary = f"Joined {kept} and {other}, as an earlier release had."
            self.add(tx, Correction(made, "join", kept, summary, "", "", "", GLOBAL, tx.now))
            self.add(tx, Effect(made, Change.JOIN, kept, value=other))
        return True

    def _revise(self, tx: Transaction, episode: Episode) -> bool:
        (old,) = episodes.get(tx, [episode.id])
        episodes.update(tx, old, in_place_of(old, episode))
        return True
