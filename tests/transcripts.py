"""Writes transcripts in the shapes that the hosts do."""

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


class Gemini(Log):
    def header(self, **fields):
        return self.raw(sessionId=self.session, projectHash="0f", startTime=self._stamp(), **fields)

    def message(self, kind, content, **fields):
        given = {"id": self._id(), "timestamp": self._stamp(), "type": kind, "content": content}
        return self.raw(**given | fields)

    def user(self, *texts):
        return self.message("user", [{"text": text} for text in texts])

    def agent(self, text):
        return self.message("gemini", text)

    def tool(self, name, given, output, status="success"):
        """The host writes the message, and writes it again with the call's result."""
        result = [{"functionResponse": {"name": name, "response": {"output": output}}}]
        call = {"id": name, "name": name, "args": given, "result": result, "status": status}
        return self.agent("").raw(**self.records[-1], toolCalls=[call])

    def shell(self, command, output="(empty)", status=0):
        told = f"Output: {output}" + f"\nExit Code: {status}" * bool(status)
        return self.tool(
            "run_shell_command", {"command": command}, f"{told}\nProcess Group PGID: 7"
        )


class Copilot(Log):
    def event(self, kind, **data):
        return self.raw(type=kind, data=data, id=self._id(), timestamp=self._stamp())

    def header(self, **context):
        return self.event("session.start", sessionId=self.session, context=context)

    def user(self, text, **fields):
        return self.event("user.message", content=text, **fields)

    def agent(self, text):
        return self.event("assistant.message", content=text)

    def tool(self, name, given, output, success=True):
        call = {"toolCallId": self._id()}
        self.event("tool.execution_start", **call, toolName=name, arguments=given)
        result = {"content": output}
        return self.event("tool.execution_complete", **call, success=success, result=result)

    def shell(self, command, output="", status=0):
        ending = f"<shellId: 0 completed with exit code {status}>"
        return self.tool("bash", {"command": command}, f"{output}\n{ending}")


class Cursor(Log):
    def blocks(self, role, *content):
        return self.raw(role=role, message={"content": content})

    def user(self, text, context=""):
        typed = f"{context}<user_query>\n{text}\n</user_query>"
        return self.blocks("user", {"type": "text", "text": typed})

    def agent(self, text):
        return self.blocks("assistant", {"type": "text", "text": text})
