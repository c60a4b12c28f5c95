"""Cursor's agent transcripts. They hold no tool results, so no command is known to have failed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from pathlib import Path

from firsthand_gateway.ingest import host_folders
from firsthand_gateway.ingest.markup import spoken
from firsthand_gateway.ingest.readers.base import Reader
from firsthand_gateway.ingest.records import Record, moment, string, table, tables, texts
from firsthand_gateway.ingest.turns import Place, Speaker, Tally, Turn

# As in "Saturday, Jul 4, 2026, 3:29 PM (UTC+5:30)".
TIME = re.compile(r"<timestamp>\w+, ([^<(]{1,40}) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)")
# It stands where the model's thinking was.
WITHHELD = re.compile(r"^\[REDACTED\]$", re.MULTILINE)


class CursorReader(Reader):
    def __init__(self, path: Path, tally: Tally) -> None:
        super().__init__(path, tally)
        folder = host_folders.project_of(path)
        self.place = Place(self.place.conversation, str(folder or ""), unplaced=not folder)
        self._delegated = path.parent.name == "subagents"

    @staticmethod
    def discover() -> Iterator[Path]:
        for folder in (host_folders.cursor() / "projects").glob("*/agent-transcripts"):
            yield from folder.rglob("*.jsonl")

    @staticmethod
    def recognises(record: Record) -> bool:
        spoke = "type" not in record and record.get("role") in ("user", "assistant")
        return spoke and "content" in table(record.get("message"))

    def read(self, record: Record) -> Iterator[Turn]:
        if not self.recognises(record):
            kind = string(record.get("type") or record.get("role"))
            self.tally.unknown.update([] if kind == "turn_ended" else [kind])
            return
        content = record["message"]["content"]
        text = "\n".join(texts(content))
        if record["role"] == "user":
            self.time = _time(text) or self.time
            if words := spoken(_request(text)):
                speaker = Speaker.AGENT if self._delegated else Speaker.USER
                yield from self.said(speaker, words, opens=True)
            return
        yield from self.said(Speaker.AGENT, spoken(WITHHELD.sub("", text)))
        for block in tables(content):
            if block.get("name") == "CreatePlan":
                yield from self.plan(string(table(block.get("input")).get("plan")))


def _request(text: str) -> str:
    """What was typed. Attached files and rules stand before it, each in a tag."""
    context, found, rest = text.rpartition("<user_query>\n")
    if not found:
        context, found, rest = text.partition("<user_query>")
    if "<system_notification>" in context:
        return ""
    if found:
        return rest.rpartition("</user_query>")[0] or rest
    return "" if text.lstrip().startswith("<") else text


def _time(text: str) -> datetime | None:
    if found := TIME.search(text):
        offset = timedelta(hours=int(found[3] or 0), minutes=int(found[4] or 0))
        for month in ("%b", "%B"):
            with suppress(ValueError):
                zone = timezone(-offset if found[2] == "-" else offset)
                spelt = " ".join(found[1].split())
                local = datetime.strptime(spelt, f"{month} %d, %Y, %I:%M %p").replace(tzinfo=zone)
                return moment(local.isoformat())
    return None
