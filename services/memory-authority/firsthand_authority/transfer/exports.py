"""Export. Only the record travels; memories are derived from it again on arrival."""

from collections.abc import Iterator
from dataclasses import replace

from firsthand.messages.store import ExportPart
from firsthand_authority.access import members
from firsthand_authority.model import export_format
from firsthand_authority.model.export_format import End, Header, KnownRepository
from firsthand_authority.storage import audiences, whole_record
from firsthand_authority.storage.store import Store

PART_CHARACTERS = 500_000


def export(store: Store) -> Iterator[ExportPart]:
    with store.reading() as tx:
        yield from _parts(Header(whole_record.oldest_format(tx)), whole_record.records(tx))


def export_own(store: Store) -> Iterator[ExportPart]:
    """The private scope of the team's member who asks."""
    with store.reading() as tx:
        yield from _parts(Header(), audiences.exported(tx, members.private(members.required(tx))))


def _parts(header: Header, records: Iterator[object]) -> Iterator[ExportPart]:
    lines, size = [export_format.line(header)], 0
    for record in records:
        plain = replace(record, whole=False) if isinstance(record, KnownRepository) else record
        lines.append(export_format.line(plain))
        size += len(lines[-1])
        if size > PART_CHARACTERS:
            yield ExportPart(lines=tuple(lines))
            lines, size = [], 0
    yield ExportPart(lines=(*lines, export_format.line(End())))
