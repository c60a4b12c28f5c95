"""Claude Code transcripts. Most `user` lines in them are written by the host."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from firsthand_gateway.ingest import host_folders
from firsthand_gateway.ingest.markup import spoken
from firsthand_gateway.ingest.readers.base import Reader
from firsthand_gateway.ingest.records import Record, moment, string, table, texts
from firsthand_gateway.ingest.turns import Place, Speaker, Tally, Turn

BOOKKEEPING = {
    "system",
    "summary",
    "progress",
    "file-history-snapshot",
    "permission-mode",
    "mode",
    "agent-name",
    "custom-title",
    "ai-title",
    "last-prompt",
    "pr-link",
    "relocated",
    "worktree-state",
    "api-request",
    "api-request-blob",
    "api-request-route",
    "api-request-shape",
    "atis-latch",
    "call-started",
    "cost-state",
    "tools-used",
}
HUMAN_ORIGINS = {"", "human", "cli"}
NOT_A_PERSON = (
    "[Request interrupted by user",
    "This session is being continued from a previous conversation",
    "Caveat: The messages below were generated",
    "Stop hook feedback:",
    "Base directory for this skill:",
)
WARM_UP = "Warmup"
SLASH_COMMAND = re.compile(r"<command-(name|args)>([^<]*+(?:<(?!/command-)[^<]*+)*+)</command-")
REFUSALS = ("The user doesn't want to", "Permission for this tool use was denied")
REFUSAL_REASON = re.compile(r"(?:[Tt]he user said|reason for the rejection):\s*(.+)", re.DOTALL)
APPROVAL = "User has approved"
UUID_LENGTH = 36


class ClaudeReader(Reader):
    def __init__(self, path: Path, tally: Tally) -> None:
        super().__init__(path, tally)
        self._uuid = ""
        self._seen: set[str] = set()
        self._warming_up = False
        self._queue: deque[tuple[str, int]] = deque()
        self._unconfirmed: list[Turn] = []
        self._plans: set[str] = set()

    @staticmethod
    def discover() -> Iterator[Path]:
        return (host_folders.claude() / "projects").rglob("*.jsonl")

    @staticmethod
    def recognises(record: Record) -> bool:
        enveloped = record.get("type") in ("user", "assistant") and "message" in record
        return enveloped or ("sessionId" in record and "type" in record)

    def identity(self) -> str:
        return self._uuid or super().identity()

    def read(self, record: Record) -> Iterator[Turn]:
        kind = string(record.get("type"))
        if kind in BOOKKEEPING:
            return
        self._follow(record)
        # A resumed conversation may write its history into the same file again.
        if self._uuid in self._seen:
            return
        if self._uuid:
            self._seen.add(self._uuid)
        if kind == "assistant":
            yield from self._unconfirmed
            self._unconfirmed = []
            yield from self._assistant(record)
        elif kind == "user":
            yield from self._user(record)
        elif kind == "attachment":
            yield from self._attachment(table(record.get("attachment")))
        elif kind == "queue-operation":
            self._queue_operation(record)
        else:
            self.tally.unknown[kind] += 1

    def _follow(self, record: Record) -> None:
        uuid = string(record.get("uuid"))
        self._uuid = uuid if len(uuid) == UUID_LENGTH else ""
        self.time = moment(record.get("timestamp")) or self.time
        conversation = string(record.get("sessionId")) or self.place.conversation
        folder = string(record.get("cwd")) or self.place.folder
        if conversation != self.place.conversation or folder != self.place.folder:
            self.place = Place(conversation, folder)

    def _assistant(self, record: Record) -> Iterator[Turn]:
        message = table(record.get("message"))
        made_up_by_host = message.get("model") == "<synthetic>" or record.get("isApiErrorMessage")
        if made_up_by_host or self._warming_up:
            return
        for block in _blocks(message.get("content")):
            if block.get("type") == "text":
                yield from self.said(Speaker.AGENT, spoken(string(block.get("text"))))
            elif block.get("name") == "ExitPlanMode":
                self._plans.add(string(block.get("id")))
                yield from self.plan(string(table(block.get("input")).get("plan")))
            else:
                call, tool = string(block.get("id")), string(block.get("name"))
                self.start_tool(call, tool, block.get("input"))

    def _user(self, record: Record) -> Iterator[Turn]:
        blocks = _blocks(table(record.get("message")).get("content"))
        for block in blocks:
            if block.get("type") == "tool_result":
                yield from self._tool_result(block, table(record.get("toolUseResult")))
        words = _typed([block for block in blocks if block.get("type") == "text"])
        if not words or not _by_hand(record):
            return
        self._unconfirmed = [turn for turn in self._unconfirmed if turn.text != words]
        self._warming_up = words == WARM_UP
        # In a subagent's file the requests are its parent's, not a person's.
        delegated = record.get("isSidechain") and not record.get("origin")
        if not self._warming_up:
            yield from self.said(Speaker.AGENT if delegated else Speaker.USER, words, opens=True)

    def _tool_result(self, block: Record, details: Record) -> Iterator[Turn]:
        call, failed = string(block.get("tool_use_id")), bool(block.get("is_error"))
        if answers := table(details.get("answers")):
            for question, answer in answers.items():
                yield from self.answered(question, answer)
        elif call in self._plans:
            # The plan may be only here: it was in a file, which the user may have edited.
            yield from self.plan(string(details.get("plan")))
            output = "\n".join(texts(block.get("content")))
            if output.startswith(REFUSALS if failed else APPROVAL):
                reason = REFUSAL_REASON.search(output) if failed else None
                yield from self.plan_judged(reason[1] if reason else "", approved=not failed)
        elif failed or self.is_running(call):
            output = "\n".join(texts(block.get("content")))
            if not output.startswith(REFUSALS):
                yield from self.end_tool(call, output, failed=failed)
            elif reason := REFUSAL_REASON.search(output):
                yield from self.said(Speaker.USER, spoken(reason[1]))

    def _attachment(self, attachment: Record) -> Iterator[Turn]:
        if attachment.get("type") != "queued_command":
            return
        self._unconfirmed = []
        if attachment.get("commandMode") == "prompt" and _by_hand(attachment):
            yield from self.said(Speaker.USER, _typed(attachment.get("prompt")), opens=True)

    def _queue_operation(self, record: Record) -> None:
        """Older releases write a prompt typed while the agent works nowhere but here.

        It counts when the agent next speaks, unless an attachment has said whose it was.
        """
        operation, words = record.get("operation"), _typed(record.get("content"))
        if operation == "enqueue":
            self._queue.append((words, self.line))
        elif operation == "popAll":
            self._queue.clear()
        elif self._queue:
            taken = next((each for each in self._queue if each[0] == words), self._queue[0])
            self._queue.remove(taken)
            if operation == "remove":
                for turn in self.said(Speaker.USER, taken[0], opens=True):
                    self._unconfirmed.append(replace(turn, first_line=taken[1]))


def _by_hand(record: Record) -> bool:
    origin = string(table(record.get("origin")).get("kind"))
    return origin in HUMAN_ORIGINS and not (record.get("isMeta") or record.get("isCompactSummary"))


def _blocks(content: object) -> list[Record]:
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return [{"type": "text", "text": content}]


def _typed(content: object) -> str:
    parts = (_words(part) for part in texts(content) if not part.startswith(NOT_A_PERSON))
    return "\n".join(filter(None, parts))


def _words(text: str) -> str:
    if not text.lstrip().startswith("<command-"):
        return spoken(text)
    # A phrase after a slash command is a request. One word, as in `/model opus`, is a setting.
    command = dict(SLASH_COMMAND.findall(text))
    arguments = spoken(command.get("args", ""))
    request = f"{command.get('name', '')} {arguments}" if len(arguments.split()) > 1 else ""
    return f"{request}\n{spoken(text)}".strip()
