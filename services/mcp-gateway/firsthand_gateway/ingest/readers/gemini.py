"""Gemini CLI chats. A message is written again each time that it changes.

A rewind or a compression takes messages out of the model's view. They still happened, and stay.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from firsthand_gateway.ingest import host_folders, tool_calls
from firsthand_gateway.ingest.markup import spoken
from firsthand_gateway.ingest.readers.base import Reader
from firsthand_gateway.ingest.records import Record, embedded, moment, string, table, tables, texts
from firsthand_gateway.ingest.turns import Place, Speaker, Tally, Turn

SPEAKERS = {"user": Speaker.USER, "gemini": Speaker.AGENT}
NOTICES = {"info", "warning", "error"}
FINISHED = ("success", "error")
HOSTS_OWN = ("Please continue.", "Got it. Thanks for the additional context!")
SUMMARY = "<state_snapshot>"
ATTACHED_FILES = "--- Content from referenced files ---"
# The user's own `!command`, with its output.
OWN_SHELL = "I ran the following shell command:"
FEEDBACK = re.compile(r"User feedback: (.*?)(?:\n\nThe plan is stored|\Z)", re.DOTALL)


class GeminiReader(Reader):
    def __init__(self, path: Path, tally: Tally) -> None:
        super().__init__(path, tally)
        folder = _project(path)
        self.place = Place(self.place.conversation, folder, unplaced=not folder)
        self._id = ""
        self._done: set[str] = set()
        self._heard: set[int] = set()
        self._delegated = self._replaying = False
        self._drafts: dict[str, str] = {}

    @staticmethod
    def discover() -> Iterator[Path]:
        for pattern in ("*/chats/*.json", "*/chats/*.jsonl", "*/chats/*/*.jsonl"):
            yield from (host_folders.gemini() / "tmp").glob(pattern)

    @staticmethod
    def recognises(record: Record) -> bool:
        return "sessionId" in record and "projectHash" in record

    def identity(self) -> str:
        return f"{self.place.conversation} {self._id}"

    def read(self, record: Record) -> Iterator[Turn]:
        if self.recognises(record):
            session = string(record["sessionId"]) or self.place.conversation
            self.place = replace(self.place, conversation=session)
            self._delegated = record.get("kind") == "subagent"
            for message in tables(record.get("messages")):
                yield from self._message(message)
        elif record.keys() & {"$set", "$patch", "$rewindTo"}:
            self._replaying = True
            for message in tables(table(record.get("$set")).get("messages")):
                yield from self._message(message)
            self._replaying = False
        else:
            yield from self._message(record)

    def _message(self, message: Record) -> Iterator[Turn]:
        kind = string(message.get("type"))
        if kind not in SPEAKERS or "content" not in message:
            self.tally.unknown.update([] if kind in NOTICES else [kind])
            return
        self._id = string(message.get("id"))
        self.time = moment(message.get("timestamp")) or self.time
        if self._id not in self._done:
            yield from self._words(SPEAKERS[kind], message)
        for call in tables(message.get("toolCalls")):
            name = f"{self._id} {string(call.get('id'))}"
            if call.get("status") in FINISHED and name not in self._done:
                self._done.add(name)
                yield from self._call(call)

    def _words(self, speaker: Speaker, message: Record) -> Iterator[Turn]:
        content = message.get("displayContent") or message["content"]
        parts = content if isinstance(content, list) else [content]
        text = "\n".join(texts([part for part in parts if not table(part).get("thought")]))
        if SUMMARY in text and speaker is Speaker.USER and self._heard:
            # The messages that a compression kept may follow it under new ids.
            self._replaying = True
            return
        words = spoken(text.partition(ATTACHED_FILES)[0])
        if not words or words in HOSTS_OWN or words.startswith((OWN_SHELL, SUMMARY)):
            return
        self._done.update(filter(None, [self._id]))
        if not (self._replaying and hash(words) in self._heard):
            self._heard.add(hash(words))
            opens = speaker is Speaker.USER
            yield from self.said(Speaker.AGENT if self._delegated else speaker, words, opens=opens)

    def _call(self, call: Record) -> Iterator[Turn]:
        tool, given = string(call.get("name")), table(call.get("args"))
        answers = (table(part.get("functionResponse")) for part in tables(call.get("result")))
        response = next((table(each.get("response")) for each in answers if each), {})
        result = string(response.get("output") or response.get("error"))
        failed = call["status"] == "error"
        if tool == "exit_plan_mode":
            yield from self._plan_put(given, result)
        elif tool == "ask_user":
            chosen = table(embedded(result.partition("\n\n<")[0]).get("answers"))
            for at, asked in enumerate(tables(given.get("questions"))):
                yield from self.answered(string(asked.get("question")), chosen.get(str(at)))
        elif not failed or tool_calls.gemini_outcome(result)[1]:
            # Any other error is the host's own, such as a policy's refusal: nothing was run.
            self._draft(tool, given)
            self.start_tool("", tool, given)
            output, status = tool_calls.gemini_outcome(result)
            yield from self.end_tool("", output, status=status)

    def _draft(self, tool: str, given: Record) -> None:
        """A plan is a Markdown file that the agent writes, and then names."""
        name = PurePath(string(given.get("file_path"))).name
        if tool == "write_file" and name.endswith(".md"):
            self._drafts[name] = string(given.get("content"))
        elif tool == "replace" and name in self._drafts and string(given.get("old_string")):
            new = string(given.get("new_string"))
            self._drafts[name] = self._drafts[name].replace(given["old_string"], new, 1)

    def _plan_put(self, given: Record, result: str) -> Iterator[Turn]:
        name = PurePath(string(given.get("plan_filename") or given.get("plan_path"))).name
        yield from self.plan(self._drafts.get(name, ""))
        if result.startswith(("Plan approved", "Plan rejected")):
            feedback = FEEDBACK.search(result)
            approved = result.startswith("Plan approved")
            yield from self.plan_judged(feedback[1] if feedback else "", approved=approved)


def _project(path: Path) -> str:
    """Older releases named the project's folder for a hash of its path, and kept no marker."""
    for folder in path.parents[1:3]:
        with suppress(OSError, ValueError):
            return (folder / ".project_root").read_text("utf-8").strip()
    return ""
