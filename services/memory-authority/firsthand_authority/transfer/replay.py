"""Replays the journal onto a copy of a backup."""

from firsthand_authority.model import ids
from firsthand_authority.model.export_format import KnownRepository
from firsthand_authority.model.records import GLOBAL, Change, Correction, Effect, Episode
from firsthand_authority.storage import changes, episodes, repositories, whole_record
from firsthand_authority.storage.sqlite.journal import Journal
from firsthand_authority.storage.transaction import Dangling, Transaction
from firsthand_authority.transfer.merge import Merge, in_place_of


def holds_more(backup: Transaction, journal: Journal) -> bool:
    """Whether a backup has writes that a journal of the whole record lacks.

    Release 0.1.0 wrote no journal, and a journal may be an older copy. What a backup from before
    the last purge or restore has beyond the journal was taken away on purpose.
    """
    if changes.last_write(backup) < journal.renewed_at():
        return False
    missing = whole_record.contents(backup)
    for record in (each for records in journal.writes() for each in records or ()):
        missing.discard((getattr(record, "id", ""), len(getattr(record, "excerpt", ""))))
    return bool(missing)


def replay(tx: Transaction, journal: Journal, *, is_behind: bool) -> str:
    """Adds the journal's writes to a copy of a backup. Returns what is missing, if anything."""
    first, copied = journal.first(), changes.last_write(tx)
    # A write's mark follows its commit, so a crash may have kept the last from the journal.
    is_behind = is_behind or (first is not None and journal.last() + 1 < copied)
    merge, unusable = _Replay(is_behind), 0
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
    if is_behind:
        return "the journal lacks writes that the backup has, so later ones may be lost too"
    return ""


class _Replay(Merge):
    """The journal is this store's own, so its ids hold, and so does its later word on anything."""

    def __init__(self, is_behind: bool) -> None:
        super().__init__()
        self._is_behind = is_behind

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
        if self._is_behind:
            return super()._revise(tx, episode)
        (old,) = episodes.get(tx, [episode.id])
        episodes.update(tx, old, in_place_of(old, episode))
        return True
