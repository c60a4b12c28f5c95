"""A loopback server that speaks OpenAI's chat completions protocol, with scripted replies."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


# Never answered, so that the client times out.
SILENCE = Response(None)


def completion(content, *, finish_reason="stop", refusal=None, tokens=100):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    usage = {"prompt_tokens": tokens - 10, "completion_tokens": 10, "total_tokens": tokens}
    return Response(
        {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 0,
            "model": "scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": usage if tokens else None,
        }
    )


def failure(status, message, *, code=None, param=None, headers=None):
    error = {"message": message, "type": "invalid_request_error", "code": code, "param": param}
    return Response({"error": error}, status, {"retry-after-ms": "1"} | (headers or {}))


class ModelServer:
    """`script` sets the replies, in order, and the last one repeats.

    A reply is text, a dict (sent as JSON text), a `Response`, or a function from the request's
    body to one of those. `requests` and `headers` record what arrived.
    """

    def __init__(self):
        self.url = ""
        self.requests = []
        self.headers = []
        self.closing = threading.Event()
        self._replies = [""]

    def script(self, *replies):
        self._replies = list(replies)

    def config(self, **settings):
        """The `[model]` table that points here."""
        table = {"name": "scripted", "base_url": self.url, **settings}
        return "[model]\n" + "".join(f"{key} = {json.dumps(table[key])}\n" for key in table)

    def respond(self, request, headers):
        self.requests.append(request)
        self.headers.append(headers)
        reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Response):
            return reply
        return completion(reply if isinstance(reply, str) else json.dumps(reply))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/v1/chat/completions":
            response = model.respond(request, self.headers)
        else:
            response = failure(404, f"Invalid URL (POST {self.path})")
        if response is SILENCE:
            model.closing.wait()
            return
        body = response.body
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(response.status)
            usual = {"Content-Type": "application/json", "Content-Length": str(len(data))}
            for name, value in (usual | response.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def model_server(*replies):
    model = ModelServer()
    if replies:
        model.script(*replies)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.model = model
        model.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield model
        finally:
            model.closing.set()
            server.shutdown()
