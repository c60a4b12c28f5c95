"""The formats that `ingest` reads. A new one is a module here and an entry in `READERS`."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from firsthand.errors import BadInput, quoted
from firsthand_gateway.ingest.readers import markdown
from firsthand_gateway.ingest.readers.base import Reader
from firsthand_gateway.ingest.readers.claude import ClaudeReader
from firsthand_gateway.ingest.readers.codex import CodexReader
from firsthand_gateway.ingest.readers.copilot import CopilotReader
from firsthand_gateway.ingest.readers.cursor import CursorReader
from firsthand_gateway.ingest.readers.gemini import GeminiReader
from firsthand_gateway.ingest.readers.runs import RunReader
from firsthand_gateway.ingest.records import Record, records
from firsthand_gateway.ingest.turns import Place, Tally, Turn

# Codex's oldest form is the least distinct, so it comes last.
READERS: tuple[type[Reader], ...] = (
    RunReader,
    GeminiReader,
    CopilotReader,
    CursorReader,
    ClaudeReader,
    CodexReader,
)

SUFFIXES = (".jsonl", ".jsonl.zst", ".ndjson", *markdown.SUFFIXES)
PROSE_SUFFIXES = (*markdown.SUFFIXES, ".txt")
# A transcript may begin with a title for each earlier conversation in its project.
SNIFFED_RECORDS = 1000
PRELUDE = ("summary", "file-history-snapshot")
UNKNOWN_FORMAT = "UNKNOWN_FORMAT"


def read(path: Path, tally: Tally, folder: str = "") -> tuple[str, Iterator[Turn]]:
    """The file's kind of source, and its turns. Its records, not its name, tell the format.

    `folder` is the project, for a transcript that does not tell its own.
    """
    if path.suffix.lower() in PROSE_SUFFIXES:
        return "seed", markdown.read(path, tally)
    stream = records(path, tally)
    start = []
    for number, record in islice(stream, SNIFFED_RECORDS):
        start.append((number, record))
        for reader in READERS:
            if reader.recognises(record):
                reading = reader(path, tally)
                if folder and reading.place.unplaced:
                    reading.place = Place(reading.place.conversation, folder)
                return reader.kind, _turns(reading, chain(start, stream))
    # A session in which nothing was ever said.
    if not tally.bad_lines and all(record.get("type") in PRELUDE for _, record in start):
        return Reader.kind, iter(())
    raise unknown_format()


def unknown_format() -> BadInput:
    return BadInput(
        "It is not a Claude Code transcript, a Codex rollout, a JSON Lines log of Gemini CLI, "
        "Cursor or Copilot, a run log or Markdown.",
        "JSON Lines files need one object on each line.",
        reason=UNKNOWN_FORMAT,
    )


def _turns(reader: Reader, stream: Iterator[tuple[int, Record]]) -> Iterator[Turn]:
    heard = False
    for reader.line, record in stream:
        try:
            for turn in reader.read(record):
                heard = True
                yield turn
        except BadInput as error:
            reader.tally.reject(reader.line, str(error))
    if reader.tally.unknown and not heard:
        types = ", ".join(quoted(kind) for kind, _ in reader.tally.unknown.most_common(3))
        raise BadInput(
            f"No message was found in it, and it has records of unknown types ({types}).",
            "If it holds a conversation, the host is newer than this release of Firsthand.",
            reason=UNKNOWN_FORMAT,
        )
