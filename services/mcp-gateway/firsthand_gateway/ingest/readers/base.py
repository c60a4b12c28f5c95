"""What the readers of JSON Lines formats have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from firsthand_gateway.ingest.records import Record
from firsthand_gateway.ingest.shell import Repair
from firsthand_gateway.ingest.turns import Place, Speaker, Tally, Turn


class Reader(ABC):
    """One instance reads one file, record by record."""

    kind: ClassVar[str] = "transcript"

    def __init__(self, path: Path, tally: Tally) -> None:
        self.tally = tally
        self.place = Place(conversation=path.name.partition(".")[0])
        self.line = 0
        self.time: datetime | None = None
        self._repair = Repair()
        self._running: dict[str, tuple[int, str]] = {}

    @staticmethod
    def discover() -> Iterator[Path]:
        """This user's files of the format."""
        return iter(())

    @staticmethod
    @abstractmethod
    def recognises(record: Record) -> bool:
        """Whether the record can only be of this format."""

    @abstractmethod
    def read(self, record: Record) -> Iterator[Turn]:
        """The turns in the record at `self.line`."""

    def identity(self) -> str:
        return f"{self.place.conversation} {self.time}"

    def said(self, speaker: Speaker, text: str, *, opens: bool = False) -> Iterator[Turn]:
        if opens:
            self._repair = Repair()
        if text:
            line = self.line
            yield Turn(speaker, text, line, line, self.time, self.place, self.identity(), opens)

    def start_command(self, call: str, command: str) -> None:
        self._running[call] = (self.line, command)

    def is_running(self, call: str) -> bool:
        return call in self._running

    def end_command(self, call: str, output: str, *, failed: bool) -> Iterator[Turn]:
        started, command = self._running.pop(call, (0, ""))
        for speaker, text in self._repair.explain(command, output, failed=failed):
            if text:
                first = started if speaker is Speaker.COMMAND else self.line
                yield Turn(speaker, text, first, self.line, self.time, self.place, self.identity())
