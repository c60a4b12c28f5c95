"""A local model that follows a script, in Anthropic's, Google's and OpenAI's two protocols."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Step:
    """One reply: words, or a call of a tool."""

    text: str = ""
    tool: str = ""
    given: Json | str = ""
    """The tool's arguments. A string is for a tool that takes free text."""


@dataclass
class Model:
    script: Sequence[Step]
    url: str = ""
    requests: list[Json] = field(default_factory=list)
    """Those of the conversation. One without tools, such as for a title, takes no step."""
    refused: list[str] = field(default_factory=list)
    """The other machines that the host asked its proxy for, which is this server too."""

    def reply(self, path: str, request: Json) -> Iterator[Json] | None:
        protocol = next((speak for end, speak in PROTOCOLS.items() if path.endswith(end)), None)
        if protocol is None:
            return None
        step = Step("Fine.")
        if any(request.get("tools") or ()) or "additional_tools" in json.dumps(request):
            step = [*self.script[len(self.requests) :], step][0]
            self.requests.append(request)
        return protocol(step, f"call_{len(self.requests)}")


def _messages(step: Step, call: str) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call}", "type": "message", "role": "assistant", "model": "scripted"}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": step.text}
    if step.tool:
        block = {"type": "tool_use", "id": call, "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.given)}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    reason = "tool_use" if step.tool else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(step: Step, call: str) -> Iterator[Json]:
    content = [{"type": "output_text", "text": step.text}]
    item: Json = {"type": "message", "role": "assistant", "id": f"msg_{call}", "content": content}
    if step.tool:
        item = {"name": step.tool, "call_id": call}
        if isinstance(step.given, str):
            item |= {"type": "custom_tool_call", "input": step.given}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(step.given)}
    yield {"type": "response.created", "response": {"id": f"resp_{call}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{call}"}}


def _chat(step: Step, call: str) -> Iterator[Json]:
    delta: Json = {"role": "assistant", "content": step.text}
    if step.tool:
        function = {"name": step.tool, "arguments": json.dumps(step.given)}
        delta["tool_calls"] = [{"index": 0, "id": call, "type": "function", "function": function}]
    chunk = {"id": call, "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    yield chunk | {"choices": [{"index": 0, "delta": delta}]}
    reason = "tool_calls" if step.tool else "stop"
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}


def _gemini(step: Step, _call: str) -> Iterator[Json]:
    part: Json = {"text": step.text}
    if step.tool:
        part = {"functionCall": {"name": step.tool, "args": step.given}}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


PROTOCOLS = {
    "/messages": _messages,
    "/responses": _responses,
    "/chat/completions": _chat,
    ":streamGenerateContent": _gemini,
}


@contextmanager
def serving(script: Sequence[Step]) -> Iterator[Model]:
    model = Model(script)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
            ours = self.path.startswith("/") and body.startswith(b"{")
            events = model.reply(self.path.partition("?")[0], json.loads(body)) if ours else None
            if events is None:
                self.do_GET()
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events:
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def do_GET(self) -> None:
            model.refused += [] if self.path.startswith("/") else [self.path]
            self.send_error(404)

        def do_CONNECT(self) -> None:
            self.do_GET()

        def log_message(self, *_arguments: object, **_named: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        model.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            server.shutdown()
