"""Replays the journal onto a copy of a backup."""

from dataclasses import replace

from firsthand_authority.model.records import Episode
from firsthand_authority.storage import changes, episodes
from firsthand_authority.storage.sqlite.journal import Journal
from firsthand_authority.storage.transaction import Dangling, Transaction
from firsthand_authority.transfer.merge import Merge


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
    def _revise(self, tx: Transaction, episode: Episode) -> bool:
        """The later word on an episode holds. Its repository may have been united since."""
        (old,) = episodes.get(tx, [episode.id])
        episodes.update(tx, old, replace(episode, audience=old.audience, repository=old.repository))
        return True
