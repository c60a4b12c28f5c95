"""Writes Claude Code transcripts and Codex rollouts in the shapes that the hosts do."""

import json
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


class Log:
    """Each method adds a line and returns the log."""

    def __init__(self, session="session-1", cwd="/gone/shop", start=MONDAY):
        self.session, self.cwd, self.time = session, str(cwd), start
        self.records = []

    def raw(self, **record):
        self.records.append(record)
        return self

    def save(self, path):
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jsonl(self.records))
        return path

    def _stamp(self):
        self.time += timedelta(seconds=1)
        return self.time.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def _id(self):
        return str(uuid.uuid5(uuid.NAMESPACE_URL, f"{self.session}/{len(self.records)}"))


class Claude(Log):
    def line(self, kind, **fields):
        envelope = {"sessionId": self.session, "cwd": self.cwd, "isSidechain": False}
        return self.raw(**envelope | fields, type=kind, uuid=self._id(), timestamp=self._stamp())

    def user(self, content, **fields):
        return self.line("user", message={"role": "user", "content": content}, **fields)

    def agent(self, text, **fields):
        return self.blocks({"type": "text", "text": text}, **fields)

    def blocks(self, *content, **fields):
        return self.line("assistant", message={"role": "assistant", "content": content}, **fields)

    def tool(self, name, given, output, failed=False, **fields):
        call = self._id()
        self.blocks({"type": "tool_use", "id": call, "name": name, "input": given})
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}
        return self.user([result], **fields)

    def bash(self, command, output="", failed=False):
        return self.tool("Bash", {"command": command}, output, failed)

    def attachment(self, **attachment):
        return self.line("attachment", attachment=attachment)

    def queue(self, operation, **fields):
        return self.raw(type="queue-operation", operation=operation, sessionId="s", **fields)


class Codex(Log):
    def line(self, kind, **payload):
        return self.raw(timestamp=self._stamp(), type=kind, payload=payload)

    def meta(self, **fields):
        return self.line("session_meta", **{"id": self.session, "cwd": self.cwd} | fields)

    def item(self, role, *texts):
        parts = [{"type": "input_text", "text": text} for text in texts]
        return self.line("response_item", type="message", role=role, content=parts)

    def completed(self, **item):
        return self.line("event_msg", type="item_completed", item=item)

    def user(self, text):
        return self.item("user", text).line("event_msg", type="user_message", message=text)

    def agent(self, text):
        return self.line("event_msg", type="agent_message", message=text).item("assistant", text)

    def tool(self, name, arguments, output):
        call = {"call_id": self._id()}
        arguments = json.dumps(arguments)
        self.line("response_item", type="function_call", name=name, arguments=arguments, **call)
        return self.line("response_item", type="function_call_output", output=output, **call)
