"""Export and import. Only the record travels; memories are derived from it again on arrival."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from firsthand.errors import BadInput, Exhausted
from firsthand.messages.common import Repository
from firsthand.messages.store import ExportPart, ImportResponse
from firsthand_authority import correcting, derivation, export_format, history, identities, scopes
from firsthand_authority.export_format import End, Header, KnownRepository
from firsthand_authority.records import (
    MANUAL,
    Amendment,
    Effect,
    Link,
    Name,
    Report,
    Span,
    Standing,
    Statement,
)
from firsthand_authority.storage import (
    episodes,
    erasure,
    everything,
    repositories,
    statements,
)
from firsthand_authority.storage.database import Store
from firsthand_authority.storage.transaction import Dangling, Transaction

PART_CHARACTERS = 500_000
# The fields by which a record hangs on a statement or an episode.
REFERENCES = ("statement", "episode", "memory", "first", "second", "target")


def export(store: Store) -> Iterator[ExportPart]:
    with store.reading() as tx:
        lines: list[str] = []
        size = 0
        for record in _records(tx):
            lines.append(export_format.line(record))
            size += len(lines[-1])
            if size > PART_CHARACTERS or isinstance(record, End):
                yield ExportPart(lines=tuple(lines))
                lines, size = [], 0


def _records(tx: Transaction) -> Iterator[object]:
    yield Header()
    for repository, known in sorted(
        repositories.described(tx, everything.repository_ids(tx)).items()
    ):
        yield KnownRepository(repository, known.name, list(known.aliases))
    for kind in export_format.STORED.values():
        yield from everything.records(tx, kind)
    yield End()


def import_(store: Store, parts: Iterable[ExportPart]) -> ImportResponse:
    # Spooled first, so that a slow sender does not keep every other writer waiting.
    try:
        with tempfile.TemporaryFile("w+", dir=store.path.parent) as spool:
            spool.writelines(f"{json.dumps(line)}\n" for part in parts for line in part.lines)
            spool.seek(0)
            with store.writing() as tx:
                return _Import(tx).run(map(json.loads, spool))
    except OSError as error:
        raise Exhausted(
            f"Cannot hold the import in {store.path.parent}: {error.strerror}.",
            "Nothing was imported. Free some space.",
            reason="DISK_FULL",
        ) from error


class _Import:
    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._added: Counter[str] = Counter()
        self._unchanged = 0
        self._suppressed = 0
        self._any_purged = erasure.any_purged(tx)
        self._barred: set[str] = set()
        self._repositories: dict[str, Repository] = {}
        self._to_refresh: set[str] = set()
        self._corrections: list[Amendment] = []
        self._known_corrections: set[str] = set()

    def run(self, lines: Iterable[str]) -> ImportResponse:
        inside, number, any_found = False, 0, False
        for number, text in enumerate(lines, 1):
            if text.strip():
                try:
                    record = export_format.record(text.lstrip("\ufeff"))
                    if inside == isinstance(record, Header):
                        raise BadInput("an export has one header, on its first line")
                    self._take(record)
                except BadInput as error:
                    raise _bad_line(number, str(error)) from error
                except Dangling as error:
                    raise _bad_line(
                        number, "it refers to a record that is not before it"
                    ) from error
                inside, any_found = not isinstance(record, End), True
        if inside or not any_found:
            raise _bad_line(number + 1, "the export ends early, so it is empty or was cut short")
        for correction in self._corrections:
            self._to_refresh |= correcting.take_effect(self._tx, correction)
        derivation.refresh(self._tx, self._to_refresh)
        return ImportResponse(
            added=dict(self._added), unchanged=self._unchanged, suppressed=self._suppressed
        )

    def _take(self, record: Any) -> None:
        if isinstance(record, Header | End):
            return
        if self._came_before(record):
            self._unchanged += 1
        elif self._any_purged and self._is_purged(record):
            self._suppressed += 1
            self._barred.add(getattr(record, "id", None) or "none")
        elif self._add(record):
            self._added[export_format.LABELS[type(record)]] += 1
        else:
            self._unchanged += 1

    def _came_before(self, record: Any) -> bool:
        """What a known correction did is known too; if it is missing, a purge took it."""
        belongs = isinstance(record, Effect) or (isinstance(record, Name) and not record.statement)
        return belongs and record.correction in self._known_corrections

    def _add(self, foreign: Any) -> bool:
        tx = self._tx
        if isinstance(foreign, KnownRepository):
            known = Repository(aliases=tuple(foreign.aliases), name=foreign.name)
            self._repositories[foreign.id] = known
            is_new = not repositories.by_alias(tx, known.aliases)
            identities.learn(tx, known, foreign.id)
            return is_new
        record = self._localised(foreign)
        if isinstance(record, Amendment):
            return self._add_correction(record)
        if isinstance(record, Span):
            return episodes.add(tx, record) or self._extend(record)
        if not (statements.add(tx, record) if isinstance(record, Statement) else tx.insert(record)):
            return False
        match record:
            case Statement(id=changed) | Link(statement=changed) | Report(first=changed):
                self._to_refresh.add(changed)
        return True

    def _add_correction(self, correction: Amendment) -> bool:
        if correction.target in self._barred:
            correction = replace(correction, reason=erasure.GONE)
        if not self._tx.insert(correction):
            self._known_corrections.add(correction.id)
            return False
        self._corrections.append(correction)
        return True

    def _extend(self, span: Span) -> bool:
        """The other store may have read further in a transcript, or extracted more from it."""
        (old,) = episodes.get(self._tx, [span.id])
        further = span.excerpt != old.excerpt or (span.extraction == "done" != old.extraction)
        if further and old.standing == Standing.LIVE and span.excerpt.startswith(old.excerpt):
            episodes.update(self._tx, old, replace(span, standing=old.standing))
            return True
        return False

    def _localised(self, record: Any) -> Any:
        """The two stores may know one repository under different ids."""
        if foreign := getattr(record, "repository", ""):
            record = replace(record, repository=self._local(foreign))
        for name in ("audience", "value"):
            label, _, foreign = getattr(record, name, "").partition(":")
            if label == "repository":
                record = replace(record, **{name: scopes.container_of("", self._local(foreign))})
        return record

    def _local(self, foreign: str) -> str:
        return scopes.repository_id(self._tx, self._repositories.get(foreign)) or foreign

    def _is_purged(self, record: Any) -> bool:
        tx = self._tx
        if isinstance(record, Amendment):
            return False
        if self._barred and any(getattr(record, name, "") in self._barred for name in REFERENCES):
            return True
        if isinstance(record, Span) and not episodes.get(tx, [record.id]):
            aliases = self._repositories.get(record.repository, Repository()).aliases
            said = record.kind == MANUAL and self._text_is_purged(record.excerpt, record)
            return said or erasure.forbids(tx, record, aliases)
        if isinstance(record, Statement) and not statements.get(tx, [record.id]):
            return self._text_is_purged(record.text, record)
        return False

    def _text_is_purged(self, text: str, record: Span | Statement) -> bool:
        mark = erasure.digest("text", history.text_digest(text))
        return record.recorded_at <= erasure.purged_until(self._tx, [mark])


def _bad_line(number: int, problem: str) -> BadInput:
    return BadInput(
        f"Line {number} cannot be imported: {problem.removesuffix('.')}.",
        "Nothing was imported. Mend the line, or export again.",
        reason="BAD_EXPORT",
    )
