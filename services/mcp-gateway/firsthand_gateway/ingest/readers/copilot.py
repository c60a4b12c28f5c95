"""The event logs of Copilot CLI and of Copilot in VS Code, whose log has no tool results."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from firsthand_gateway.ingest import host_folders, tool_calls
from firsthand_gateway.ingest.markup import spoken
from firsthand_gateway.ingest.readers.base import Reader
from firsthand_gateway.ingest.records import Record, embedded, moment, string, table
from firsthand_gateway.ingest.turns import Place, Speaker, Tally, Turn

# The families of events in which nothing is said, apart from those that `read` names.
BOOKKEEPING = {
    *("abort", "agent", "assistant", "command", "external_tool", "hook", "mcp", "model"),
    *("permission", "prompt_cache_break", "sandbox", "session", "skill", "subagent", "system"),
    *("tool", "tool_search", "workflow"),
}
MOVES = ("session.start", "session.resume", "session.context_changed")
STILL_RUNNING = re.compile(r"<command with \w+: (\S{1,100}) is still running")


class CopilotReader(Reader):
    def __init__(self, path: Path, tally: Tally) -> None:
        super().__init__(path, tally)
        folder = host_folders.vscode_workspace(path)
        self.place = Place(self.place.conversation, folder, unplaced=not folder)
        self._id = ""
        self._shells: dict[str, str] = {}
        """For a slow command's shell, and for a call that reads it, the call that started it."""
        self._summaries: dict[str, str] = {}

    @staticmethod
    def discover() -> Iterator[Path]:
        yield from (host_folders.copilot() / "session-state").glob("*/events.jsonl")
        storage = host_folders.vscode() / "workspaceStorage"
        yield from storage.glob("*/[Gg]it[Hh]ub.copilot-chat/transcripts/*.jsonl")

    @staticmethod
    def recognises(record: Record) -> bool:
        return record.get("type") in ("session.start", "user.message") and "data" in record

    def identity(self) -> str:
        return self._id or super().identity()

    def read(self, record: Record) -> Iterator[Turn]:
        kind, data = string(record.get("type")), table(record.get("data"))
        self._id = string(record.get("id"))
        self.time = moment(record.get("timestamp")) or self.time
        if kind in MOVES:
            self._move(data)
        elif kind == "user.message" and "content" in data:
            yield from self._user(data, delegated=bool(record.get("agentId")))
        elif kind == "assistant.message":
            yield from self.said(Speaker.AGENT, spoken(string(data.get("content"))))
        elif kind == "session.task_complete":
            yield from self.said(Speaker.AGENT, spoken(string(data.get("summary"))))
        elif kind == "tool.execution_start":
            self._start(string(data.get("toolCallId")), data)
        elif kind == "tool.execution_complete":
            yield from self._end(string(data.get("toolCallId")), data)
        elif kind == "human_response.recorded":
            yield from self._response(data)
        elif kind.partition(".")[0] not in BOOKKEEPING:
            self.tally.unknown[kind] += 1

    def _move(self, data: Record) -> None:
        session = string(data.get("sessionId")) or self.place.conversation
        self.place = replace(self.place, conversation=session)
        context = table(data.get("context")) or data
        if folder := string(context.get("cwd")):
            host, name = string(context.get("repositoryHost")), string(context.get("repository"))
            self.place = Place(session, folder, f"https://{host}/{name}" if host and name else "")

    def _user(self, data: Record, *, delegated: bool) -> Iterator[Turn]:
        source, words = string(data.get("source")), spoken(string(data["content"]))
        if delegated or source.startswith("agent-"):
            yield from self.said(Speaker.AGENT, words)
        elif words and source in ("", "user") and not data.get("isAutopilotContinuation"):
            yield from self.said(Speaker.USER, words, opens=True)

    def _start(self, call: str, data: Record) -> None:
        tool, given = string(data.get("toolName")), data.get("arguments")
        named = embedded(given)
        if tool == "exit_plan_mode":
            self._summaries[call] = string(named.get("summary"))
        elif tool in ("read_bash", "read_powershell"):
            self._shells[call] = self._shells.get(string(named.get("shellId")), "")
        else:
            self.start_tool(call, tool, named or given)

    def _end(self, call: str, data: Record) -> Iterator[Turn]:
        yield from self.plan(self._summaries.pop(call, ""))
        call, result = (
            self._shells.pop(call, call),
            string(table(data.get("result")).get("content")),
        )
        output, status = tool_calls.copilot_outcome(result)
        if not data.get("success"):
            # The tool was refused, or could not start. A command that failed is a success here.
            self.drop_tool(call)
        elif output == result and (shell := STILL_RUNNING.search(result)):
            self._shells[shell[1]] = call
        else:
            yield from self.end_tool(call, output, status=status)

    def _response(self, data: Record) -> Iterator[Turn]:
        response, by_hand = table(data.get("response")), data.get("actor") != "host_automation"
        if response.get("responseKind") == "exit_plan_mode":
            self._summaries.clear()
            yield from self.plan(string(response.get("planContent") or response.get("summary")))
            if by_hand:
                approved = bool(response.get("approved"))
                yield from self.plan_judged(string(response.get("feedback")), approved=approved)
        elif by_hand:
            answer = response.get("answer") or [*table(response.get("content")).values()]
            yield from self.answered(
                string(response.get("question") or response.get("message")), answer
            )
