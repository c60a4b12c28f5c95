"""Keeps out of an import what was purged here, and leaves the rest as that purge would have."""

from dataclasses import replace
from typing import Any

from firsthand.text.purging import GONE
from firsthand_authority.derive import timeline
from firsthand_authority.model.export_format import KnownRepository
from firsthand_authority.model.records import (
    MANUAL,
    Correction,
    Effect,
    Episode,
    Mention,
    Name,
    Statement,
)
from firsthand_authority.storage import episodes, erasure, statements
from firsthand_authority.storage.transaction import Transaction

# The fields by which a record hangs on a statement or an episode.
REFERENCES = ("statement", "episode", "memory", "first", "second", "target")


class PurgeFilter:
    """It is shown one export's records, in their order."""

    def __init__(self) -> None:
        self._barred: set[str] = set()
        self._aliases: dict[str, list[str]] = {}
        self._places: dict[str, tuple[str, str]] = {}
        # For a name's key, entity, audience and repository: a statement that uses it, and stays.
        self._heirs: dict[tuple[str, ...], str] = {}

    def passed(self, tx: Transaction, record: Any) -> Any:
        """The record as it may come in, or None."""
        record = self._mended(record)
        if not isinstance(record, Correction) and self._is_purged(tx, record):
            if isinstance(record, Episode | Statement):
                self._barred.add(record.id)
            return None
        match record:
            case KnownRepository():
                self._aliases[record.id] = record.aliases
            case Statement():
                self._places[record.id] = record.audience, record.repository
            case Mention():
                place = self._places.get(record.statement, ())
                self._heirs.setdefault((record.key, record.entity, *place), record.statement)
        return record

    def _mended(self, record: Any) -> Any:
        match record:
            case Correction() if record.target in self._barred:
                return replace(record, reason=GONE)
            case Effect() if record.part in self._barred:
                return replace(record, part="")
            case Name() if record.statement in self._barred:
                used = record.key, record.entity, record.audience, record.repository
                return replace(record, statement=self._heirs.get(used, record.statement))
        return record

    def _is_purged(self, tx: Transaction, record: Any) -> bool:
        if self._barred and any(getattr(record, name, "") in self._barred for name in REFERENCES):
            return True
        if isinstance(record, Episode) and not episodes.get(tx, [record.id]):
            said = record.kind == MANUAL and _text_is_purged(tx, record.excerpt, record)
            return said or erasure.forbids(tx, record, self._aliases.get(record.repository, ()))
        if isinstance(record, Statement) and not statements.get(tx, [record.id]):
            return _text_is_purged(tx, record.text, record)
        return False


def _text_is_purged(tx: Transaction, text: str, record: Episode | Statement) -> bool:
    mark = erasure.digest("text", timeline.text_digest(text))
    return record.recorded_at <= erasure.purged_until(
        tx, [mark, *erasure.within(record.audience, [mark])]
    )
