"""Codex rollouts: bare items, wrapped items and `item_completed` events."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from firsthand_gateway.ingest import host_folders, tool_calls
from firsthand_gateway.ingest.markup import spoken
from firsthand_gateway.ingest.readers.base import Reader
from firsthand_gateway.ingest.records import Record, embedded, moment, string, table, texts
from firsthand_gateway.ingest.turns import Place, Speaker, Tally, Turn

WRAPPERS = {"session_meta", "turn_context", "response_item", "event_msg", "compacted"}
BOOKKEEPING = {"compacted", "world_state", "inter_agent_communication_metadata", "reasoning"}
SPEAKERS = {
    "user": Speaker.USER,
    "user_message": Speaker.USER,
    "UserMessage": Speaker.USER,
    "assistant": Speaker.AGENT,
    "agent_message": Speaker.AGENT,
    "AgentMessage": Speaker.AGENT,
}
CALLS = {"function_call", "custom_tool_call", "local_shell_call"}
OUTPUTS = {"function_call_output", "custom_tool_call_output", "local_shell_call_output"}
SHELL_TOOLS = {"", "shell", "shell_command", "exec_command", "container.exec"}
NOT_A_PERSON = (
    "# AGENTS.md instructions",
    "Another language model started to solve this problem",
    "You were originally given instructions from a user",
    "Warning: apply_patch was requested via ",
    "Warning: The maximum number of unified exec processes",
    "Warning: Your account was flagged",
)
# Each kind of context that Codex adds is one whole part, wrapped in a tag of its own.
WRAPPED = re.compile(r"<([a-z]+[_ ][a-z_]+)[\s>].*</\1>|</?image\b[^<>]*>", re.DOTALL)
# The IDE extension and the desktop app put selected code and open tabs above the request.
IDE_CONTEXT = (
    "# Context from my IDE setup:",
    "# Files mentioned by the user:",
    "# Files pasted by the user:",
    "# Response annotations:",
)
IDE_SIGNS = ("## My request for Codex:", "## Active ", "## Open tabs:", "<in-app-browser-context")
IDE_REQUEST = re.compile(r"## My request(?: for Codex)?:")
FOLDER = re.compile(r"(?:<cwd>|Current working directory: )([^<\n]+)")
EXIT_STATUS = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,9})$", re.MULTILINE)
PLAN = re.compile(r"^<proposed_plan>$(.*?)(?:^</proposed_plan>$|\Z)", re.DOTALL | re.MULTILINE)
STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)


class CodexReader(Reader):
    def __init__(self, path: Path, tally: Tally) -> None:
        super().__init__(path, tally)
        self._lineage = ""
        self._requests = 0
        self._delegated = self._internal = False
        self._heard: dict[Speaker, dict[str, set[str]]] = {Speaker.USER: {}, Speaker.AGENT: {}}
        self._calls: dict[str, str] = {}

    @staticmethod
    def discover() -> Iterator[Path]:
        for folder in ("sessions", "archived_sessions"):
            for pattern in ("rollout-*.jsonl", "rollout-*.jsonl.zst"):
                yield from (host_folders.codex() / folder).rglob(pattern)

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = string(record.get("type"))
        bare = kind in ("", "message") and record.get("role") in ("user", "assistant")
        return (kind in WRAPPERS and "payload" in record) or _is_bare_header(record) or bare

    def identity(self) -> str:
        # A fork copies its parent's history under a new id and new times.
        return f"{self._lineage or self.place.conversation} {self._requests}"

    def read(self, record: Record) -> Iterator[Turn]:
        self.time = moment(record.get("timestamp") or record.get("created_at")) or self.time
        kind, payload = string(record.get("type")), table(record.get("payload"))
        if kind == "session_meta" or _is_bare_header(record):
            self._session(payload or record)
        elif self._internal or kind in BOOKKEEPING or "record_type" in record:
            return
        elif kind == "turn_context":
            self._move_to(string(payload.get("cwd")))
        elif kind == "event_msg":
            yield from self._event(payload)
        elif kind == "response_item" or "role" in record or kind in CALLS or kind in OUTPUTS:
            yield from self._item(payload or record)
        else:
            self.tally.unknown[kind] += 1

    def _session(self, meta: Record) -> None:
        """Reads a session header. The first is the rollout's own; later ones are its parents'."""
        first, session = not self._lineage, string(meta.get("id")) or self.place.conversation
        self._lineage = string(meta.get("forked_from_id")) or session
        parent = table(meta.get("source")).get("subagent")
        self._delegated = first and parent is not None
        if first:
            remote = string(table(meta.get("git")).get("repository_url"))
            self.place = Place(session, string(meta.get("cwd")), remote)
            # Codex's own helpers (approvals, compaction, memory) are fed copies of other work.
            self._internal = parent not in (None, "review") and "thread_spawn" not in table(parent)

    def _move_to(self, folder: str) -> None:
        if folder and folder != self.place.folder:
            remote = "" if self.place.folder else self.place.remote
            self.place = replace(self.place, folder=folder, remote=remote)

    def _event(self, event: Record) -> Iterator[Turn]:
        if event.get("type") != "item_completed":
            yield from self._message("event", event.get("type"), event.get("message"))
            return
        item = table(event.get("item"))
        yield from self._message("completed", item.get("type"), item.get("content"))
        if item.get("type") == "CommandExecution":
            call, status = string(item.get("id")), _status(item)
            if call not in self._calls:
                self.start(call, _command(item))
            yield from self.end_tool(call, string(item.get("aggregated_output")), status=status)
        elif item.get("type") == "FileChange":
            call, failed = string(item.get("id")), item.get("status") != "completed"
            self.start(call, edits=[*table(item.get("changes"))])
            yield from self.end_tool(call, "", failed=failed)
        elif item.get("type") == "Plan":
            yield from self.plan(string(item.get("text")))

    def _item(self, item: Record) -> Iterator[Turn]:
        kind, call = string(item.get("type")), string(item.get("call_id"))
        if kind in CALLS:
            self._call(call, item)
        elif kind in OUTPUTS and self.is_running(origin := self._calls.get(call, "")):
            header, output, status = _outcome(item.get("output"))
            if process := STILL_RUNNING.search(header):
                self._calls[process[1]] = origin
            else:
                # A patch that does not apply has no exit status.
                refused = output.startswith(("apply_patch ", "patch rejected"))
                yield from self.end_tool(origin, output, status=status, failed=refused)
        elif "role" in item:
            yield from self._message("item", item["role"], item.get("content", item.get("message")))

    def _call(self, call: str, item: Record) -> None:
        """Records a shell call. A slow command's result comes with a later `write_stdin` call."""
        name = string(item.get("name"))
        arguments = item.get("arguments") or item.get("input") or item.get("action")
        if name in SHELL_TOOLS:
            self._calls[call] = call
            self.start(call, _command(embedded(arguments)))
        elif name == "apply_patch":
            self._calls[call] = call
            self.start(call, edits=tool_calls.edited_by(name, embedded(arguments) or arguments))
        elif name == "write_stdin":
            self._calls[call] = self._calls.get(str(embedded(arguments).get("session_id")), "")

    def _message(self, channel: str, role: object, content: object) -> Iterator[Turn]:
        speaker = SPEAKERS.get(string(role))
        if speaker is None:
            return
        parts = [part.strip() for part in texts(content)]
        if speaker is Speaker.USER:
            parts = [self._typed(part) for part in parts]
        plans = [] if speaker is Speaker.USER else PLAN.findall("\n".join(parts))
        parts = [PLAN.sub("", part) for part in parts] if plans else parts
        words = "\n".join(filter(None, map(spoken, parts)))
        if words and not self._is_copy(channel, speaker, words):
            opens = speaker is Speaker.USER
            self._requests += opens
            yield from self.said(Speaker.AGENT if self._delegated else speaker, words, opens=opens)
        for plan in plans:
            yield from self.plan(plan)

    def _typed(self, part: str) -> str:
        if part.startswith("<environment_context>") and (folder := FOLDER.search(part)):
            self._move_to(folder[1].strip())
        if part.startswith(NOT_A_PERSON) or WRAPPED.fullmatch(part):
            return ""
        *context, request = IDE_REQUEST.split(part)
        if part.startswith(IDE_CONTEXT):
            return request if context else ""
        # A person may write the shorter heading too, below words of their own.
        by_ide = not "".join(context) or any(sign in part for sign in IDE_SIGNS)
        return request if by_ide else part

    def _is_copy(self, channel: str, speaker: Speaker, words: str) -> bool:
        """Codex logs each message in up to three forms (channels). Detects the repeats."""
        heard, letters = self._heard[speaker], "".join(words.split())
        if speaker is Speaker.USER and letters not in heard:
            # One copy of a request may carry an image's placeholder that the other lacks.
            letters = next((each for each in heard if each in letters or letters in each), letters)
        if letters in heard and channel not in heard[letters]:
            heard[letters].add(channel)
            return True
        heard[letters] = {channel}
        # Its copies all come before the other side speaks again.
        self._heard[Speaker.AGENT if speaker is Speaker.USER else Speaker.USER].clear()
        return False


def _is_bare_header(record: Record) -> bool:
    return "type" not in record and "id" in record and "instructions" in record


def _command(arguments: Record) -> str:
    command = arguments.get("cmd") or arguments.get("command")
    if not isinstance(command, list):
        return string(command)
    words = texts(command)
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)


def _status(holder: Record) -> int:
    status = holder.get("exit_code")
    return status if isinstance(status, int) else 0


def _outcome(output: object) -> tuple[str, str, int]:
    """What Codex wrote above a command's output, the output, and the exit status."""
    if "metadata" in (structured := embedded(output)):
        return "", string(structured.get("output")), _status(table(structured["metadata"]))
    header, _, body = "\n".join(texts(output)).partition("\nOutput:\n")
    status = EXIT_STATUS.search(header)
    return header, body if status else body or header, int(status[1]) if status else 0
