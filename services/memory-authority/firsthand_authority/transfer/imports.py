"""Import: checks a whole export, then stores it in short transactions that other writes can pass.

Each transaction leaves the store sound, so an import that broke off is finished by another.
"""

import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

from firsthand.errors import BadInput, Exhausted, Unavailable
from firsthand.messages.store import ExportPart, ImportResponse
from firsthand.text.redaction import redact
from firsthand_authority.access import limits
from firsthand_authority.derive import update
from firsthand_authority.model import export_format
from firsthand_authority.model.export_format import End, Header, KnownRepository
from firsthand_authority.model.records import (
    Anchor,
    Belief,
    Correction,
    Effect,
    Episode,
    Mention,
    Name,
    Report,
    Statement,
    Tombstone,
)
from firsthand_authority.storage import changes, erasure, whole_record
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.transfer.merge import Merge
from firsthand_authority.transfer.purge_filter import PurgeFilter

# Corrections come before statements, so that a wrong memory is never served on its way in.
ORDER = (KnownRepository, Episode, Correction, Statement, Report, Tombstone)
# About a hundred memories, and a fifth of a second for which another write may wait.
BATCH_BYTES = 100_000
PROSE = ("text", "symptom", "applies_to", "quote", "excerpt", "summary", "reason", "cause")
# Room for the marks that redaction adds to the longest text.
LONGEST_TEXT = 4 * limits.EXCERPT


def import_(store: Store, parts: Iterable[ExportPart]) -> ImportResponse:
    try:
        with tempfile.TemporaryFile(dir=store.folder) as spool:
            incoming = _Import(store, spool)
            incoming.check(parts)
            return incoming.apply()
    except (OSError, Exhausted) as error:
        raise Exhausted(
            f"The import stopped: the disk of {store.folder} is full or failing.",
            "Free some space, and import again for what is missing.",
            reason="DISK_FULL",
        ) from error


class _Import:
    def __init__(self, store: Store, spool: IO[bytes]) -> None:
        self._store, self._spool = store, spool
        with store.reading() as tx:
            self._epoch = changes.epoch(tx)
            self._filter = PurgeFilter() if erasure.any_purged(tx) else None
        self._seen: dict[type, set[str]] = defaultdict(set)
        # Where in the spool those records lie that must be stored together.
        self._groups: dict[type, dict[str, list[int]]] = {kind: {} for kind in ORDER}
        self._unchanged = self._suppressed = 0

    def check(self, parts: Iterable[ExportPart]) -> None:
        inside, number, any_found = False, 0, False
        for part in parts:
            with self._store.reading() as tx:
                for text in part.lines:
                    number += 1
                    if not text.strip():
                        continue
                    try:
                        record = export_format.record(text.lstrip("\ufeff"))
                        if inside == isinstance(record, Header):
                            raise BadInput("an export has one header, on its first line")
                        if not isinstance(record, Header | End):
                            self._take(tx, _admitted(record))
                    except BadInput as error:
                        raise _bad_line(number, str(error)) from error
                    inside, any_found = not isinstance(record, End), True
        if inside or not any_found:
            raise _bad_line(number + 1, "the export ends early, so it is empty or was cut short")

    def apply(self) -> ImportResponse:
        merge, added, arriving = Merge(), Counter[str](), self._seen[Statement]
        for batch in self._batches():
            with self._writing() as tx:
                new = [record for record in batch if merge.add(tx, record)]
                merge.derive(tx, arriving)
            added.update(export_format.LABELS[type(record)] for record in new)
            self._unchanged += len(batch) - len(new)
        for ids in update.batches(sorted(arriving)):
            with self._writing() as tx:
                update.note_beliefs(tx, ids)
        return ImportResponse(
            added=dict(added), unchanged=self._unchanged, suppressed=self._suppressed
        )

    def _take(self, tx: Transaction, record: Any) -> None:
        kind, owner = _owner(record)
        # What a known correction did is known too; if it is missing, a purge took it.
        if kind is Correction and whole_record.holds(tx, Correction, owner):
            self._unchanged += 1
        elif self._filter and (record := self._filter.passed(tx, record)) is None:
            self._suppressed += 1
        else:
            self._hold(tx, record)

    def _hold(self, tx: Transaction, record: Any) -> None:
        for kind, needed in _needs(record):
            if needed not in self._seen[kind] and not whole_record.holds(tx, kind, needed):
                raise BadInput("it refers to a record that is not before it")
        kind, owner = _owner(record)
        if isinstance(record, kind):
            self._seen[kind].add(owner)
        self._groups[kind].setdefault(owner, []).append(self._spool.tell())
        pickle.dump(record, self._spool)

    def _batches(self) -> Iterator[list[Any]]:
        batch, size = [], 0
        for groups in self._groups.values():
            for offsets in groups.values():
                for offset in offsets:
                    self._spool.seek(offset)
                    batch.append(pickle.load(self._spool))
                    size += self._spool.tell() - offset
                if size >= BATCH_BYTES:
                    yield batch
                    batch, size = [], 0
        yield batch

    @contextmanager
    def _writing(self) -> Iterator[Transaction]:
        with self._store.writing() as tx:
            if changes.epoch(tx) != self._epoch:
                raise Unavailable(
                    "The import stopped, because the store was purged or restored meanwhile.",
                    "Import again for what is missing.",
                    reason="IMPORT_OVERTAKEN",
                )
            yield tx


def _admitted(record: Any) -> Any:
    """The record with its texts within the limits, and redacted."""
    if isinstance(record, KnownRepository):
        limits.within(max(map(len, (record.name, *record.aliases))), limits.POINTER, "repository")
    texts = {name: getattr(record, name) for name in PROSE if hasattr(record, name)}
    # Earlier releases stored `<private>` as plain text, and what they exported must open whole.
    tidied = {name: limits.tidied(text, LONGEST_TEXT, name) for name, text in texts.items()}
    return replace(record, **{name: redact(text) for name, text in tidied.items()})


def _owner(record: Any) -> tuple[type, str]:
    """The record that this one is stored with: its correction, its statement, or itself."""
    match record:
        case Effect() | Name(statement=""):
            return Correction, record.correction
        case Mention() | Name() | Anchor():
            return Statement, record.statement
        case Belief():
            return Statement, record.memory
        case Report():
            return Report, record.first
        case Tombstone():
            return Tombstone, record.digest
    return type(record), record.id


def _needs(record: Any) -> list[tuple[type, str]]:
    """The store's foreign keys, which must be known to hold before anything is written."""
    match record:
        case Statement():
            return [(Episode, record.episode)]
        case Report():
            return [(Statement, record.first), (Statement, record.second)]
        case Effect() | Mention() | Anchor() | Belief():
            return [_owner(record)]
    return []


def _bad_line(number: int, problem: str) -> BadInput:
    return BadInput(
        f"Line {number} cannot be imported: {problem.removesuffix('.')}.",
        "Nothing was imported. Mend the line, or export again.",
        reason="BAD_EXPORT",
    )
