"""The formats that `ingest` reads. A new one is a module here and an entry in `READERS`."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from firsthand.errors import BadInput
from firsthand_gateway.ingest.readers import markdown
from firsthand_gateway.ingest.readers.base import Reader
from firsthand_gateway.ingest.readers.claude import ClaudeReader
from firsthand_gateway.ingest.readers.codex import CodexReader
from firsthand_gateway.ingest.readers.runs import RunReader
from firsthand_gateway.ingest.records import Record, records
from firsthand_gateway.ingest.turns import Tally, Turn

READERS: tuple[type[Reader], ...] = (RunReader, ClaudeReader, CodexReader)

SUFFIXES = (".jsonl", ".jsonl.zst", ".ndjson", *markdown.SUFFIXES)
PROSE_SUFFIXES = (*markdown.SUFFIXES, ".txt")
# A transcript may begin with a title for each earlier conversation in its project.
SNIFFED_RECORDS = 1000
PRELUDE = ("summary", "file-history-snapshot")
UNKNOWN_FORMAT = "UNKNOWN_FORMAT"


def read(path: Path, tally: Tally) -> tuple[str, Iterator[Turn]]:
    """The file's kind of source, and its turns. Its records, not its name, tell the format."""
    if path.suffix.lower() in PROSE_SUFFIXES:
        return "seed", markdown.read(path, tally)
    stream = records(path, tally)
    start = []
    for number, record in islice(stream, SNIFFED_RECORDS):
        start.append((number, record))
        for reader in READERS:
            if reader.recognises(record):
                return reader.kind, _turns(reader(path, tally), chain(start, stream))
    # A session in which nothing was ever said.
    if not tally.bad_lines and all(record.get("type") in PRELUDE for _, record in start):
        return Reader.kind, iter(())
    raise BadInput(
        "It is not a Claude Code transcript, a Codex rollout, a run log or Markdown.",
        "JSON Lines files need one object on each line.",
        reason=UNKNOWN_FORMAT,
    )


def _turns(reader: Reader, stream: Iterator[tuple[int, Record]]) -> Iterator[Turn]:
    for reader.line, record in stream:
        try:
            yield from reader.read(record)
        except BadInput as error:
            reader.tally.reject(reader.line, str(error))
