"""What the readers of JSON Lines formats have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path, PurePath
from typing import ClassVar

from firsthand_gateway.ingest import tool_calls
from firsthand_gateway.ingest.markup import spoken
from firsthand_gateway.ingest.records import Record, texts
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
        self._running: dict[str, tuple[int, str, list[str]]] = {}
        self._plan = ""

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
            self._repair, self._plan = Repair(), ""
        if text:
            line = self.line
            yield Turn(speaker, text, line, line, self.time, self.place, self.identity(), opens)

    def answered(self, question: str, answer: object) -> Iterator[Turn]:
        if words := spoken(", ".join(texts(answer))):
            yield from self.said(Speaker.AGENT, spoken(question))
            yield from self.said(Speaker.USER, words)

    def plan(self, text: str) -> Iterator[Turn]:
        """A plan that the agent put to the user. Hosts log it several times."""
        if (words := spoken(text)) and words != self._plan:
            self._plan = words
            yield from self.said(Speaker.AGENT, f"[proposed plan]\n{words}")

    def plan_judged(self, feedback: str, *, approved: bool) -> Iterator[Turn]:
        yield from self.said(Speaker.AGENT, "[plan approved]" if approved else "[plan rejected]")
        yield from self.said(Speaker.USER, spoken(feedback))

    def start_tool(self, call: str, tool: str, given: object) -> None:
        """Notes a call, if it runs a command or edits files."""
        self.start(call, tool_calls.command_of(tool, given), tool_calls.edited_by(tool, given))

    def start(self, call: str, command: str = "", edits: list[str] | None = None) -> None:
        if command or edits:
            self._running[call] = (self.line, command, edits or [])

    def is_running(self, call: str) -> bool:
        return call in self._running

    def drop_tool(self, call: str) -> None:
        self._running.pop(call, None)

    def end_tool(
        self, call: str, output: str, *, status: int = 0, failed: bool = False
    ) -> Iterator[Turn]:
        """`failed` is for a host that states the exit status in the output, or not at all."""
        started, command, edits = self._running.pop(call, (0, "", []))
        failed = failed or bool(status)
        output = f"Exit code {status}\n{output}" if status else output
        kept = self._repair.explain(command, output, failed=failed)
        for path in map(PurePath, () if failed else edits):
            inside = self.place.folder and path.is_relative_to(self.place.folder)
            spelt = path.relative_to(self.place.folder) if inside else path
            kept += self._repair.explain_edit(str(spelt))
        for speaker, text in kept:
            if text:
                first = started if speaker is Speaker.COMMAND else self.line
                yield Turn(speaker, text, first, self.line, self.time, self.place, self.identity())
