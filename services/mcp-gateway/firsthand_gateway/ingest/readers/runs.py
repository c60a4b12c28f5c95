"""Logs of autonomous runs, in Firsthand's own form: see docs/ingestion.md."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from firsthand.errors import BadInput, quoted
from firsthand.text import dates
from firsthand_gateway.ingest import shell
from firsthand_gateway.ingest.markup import spoken
from firsthand_gateway.ingest.readers.base import Reader
from firsthand_gateway.ingest.records import Record, moment, string
from firsthand_gateway.ingest.turns import Place, Speaker, Tally, Turn

TYPES = {
    "task": (Speaker.USER, spoken),
    "note": (Speaker.AGENT, spoken),
    "command": (Speaker.COMMAND, shell.brief_command),
    "error": (Speaker.ERROR, shell.brief_error),
    "result": (Speaker.AGENT, spoken),
}


class RunReader(Reader):
    kind = "run"

    def __init__(self, path: Path, tally: Tally) -> None:
        super().__init__(path, tally)
        self._path = path
        self._folders: dict[str, str] = {}

    @staticmethod
    def recognises(record: Record) -> bool:
        return "run" in record and "text" in record

    def read(self, record: Record) -> Iterator[Turn]:
        kind, run = string(record.get("type", "note")).lower(), record.get("run")
        if not isinstance(run, str | int) or run == "" or not isinstance(record.get("text"), str):
            raise BadInput("needs a `run` and a `text`")
        if kind not in TYPES:
            raise BadInput(f"has the type {quoted(kind)}, which is none of {', '.join(TYPES)}")
        if record.get("time") is not None:
            self.time = moment(record["time"]) or self._date(str(record["time"]))
        if repo := string(record.get("repo")):
            self._folders[str(run)] = os.path.normpath(self._path.parent / repo)
        self.place = Place(str(run), self._folders.get(str(run), ""))
        speaker, distil = TYPES[kind]
        yield from self.said(speaker, distil(record["text"]), opens=kind == "task")

    def _date(self, spelt: str) -> datetime:
        try:
            return dates.parse(spelt, datetime.fromtimestamp(self._path.stat().st_mtime, UTC))
        except BadInput as error:
            raise BadInput(f"has no usable `time`: {error}".rstrip(".")) from error
