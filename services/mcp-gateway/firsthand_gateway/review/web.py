"""Serves the page and its JSON on loopback, as a client of the gateway."""

import hmac
import json
import os
import secrets
from dataclasses import asdict, replace
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from firsthand import jsonform, repository
from firsthand.client import Client
from firsthand.errors import BadInput, FirsthandError, NotFound, Refused
from firsthand.messages.code import CodeService
from firsthand.messages.corrections import CorrectionService
from firsthand.messages.gateway import GatewayService
from firsthand.messages.graph import GraphService
from firsthand.messages.memory import MemoryService
from firsthand.messages.recall import RecallService
from firsthand.messages.review import ReviewService
from firsthand.messages.team import MembershipService
from firsthand.rpc.methods import Unary
from firsthand_gateway.operations.arguments import read_request
from firsthand_gateway.usage import stats

PUBLIC: dict[str, Unary[Any, Any]] = {
    "/v1/context": RecallService.context,
    "/v1/deep-memory": RecallService.ask,
}
# What the page itself calls. These routes may change with it.
FOR_THE_PAGE: tuple[Unary[Any, Any], ...] = (
    CodeService.callers,
    CodeService.defs,
    CodeService.list_repos,
    CorrectionService.correct,
    CorrectionService.list_corrections,
    GatewayService.stale_memories,
    GraphService.graph_query,
    GraphService.graph_report,
    GraphService.path,
    MembershipService.get_membership,
    MemoryService.episodes,
    MemoryService.remember,
    RecallService.recall,
    ReviewService.browse,
    ReviewService.get_entity,
    ReviewService.get_memory,
    ReviewService.list_entities,
    ReviewService.list_memories,
    ReviewService.review_queue,
)
ROUTES = {**PUBLIC, **{f"/page/{method.word}": method for method in FOR_THE_PAGE}}
# Gives the repository that `ui` was started in.
HERE = "/page/here"
# Gives what `firsthand stats` prints, with the first few of each list.
STATS = "/page/stats"
USES_SHOWN = 5

STATIC = Path(__file__).with_name("static")
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
MAX_BODY_BYTES = 1_000_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
}
# By gRPC code, and by reason where that says more.
STATUSES = {
    "NO_TOKEN": HTTPStatus.UNAUTHORIZED,
    "FOREIGN_REQUEST": HTTPStatus.FORBIDDEN,
    "BODY_TOO_LARGE": HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    "INVALID_ARGUMENT": HTTPStatus.BAD_REQUEST,
    "NOT_FOUND": HTTPStatus.NOT_FOUND,
    "RATE_LIMITED": HTTPStatus.TOO_MANY_REQUESTS,
    # Not 401, which the page takes to mean that its own server has restarted.
    "UNAUTHENTICATED": HTTPStatus.FORBIDDEN,
    "PERMISSION_DENIED": HTTPStatus.FORBIDDEN,
    "FAILED_PRECONDITION": HTTPStatus.CONFLICT,
    "UNAVAILABLE": HTTPStatus.SERVICE_UNAVAILABLE,
    "DEADLINE_EXCEEDED": HTTPStatus.GATEWAY_TIMEOUT,
}


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, client: Client, port: int = 0) -> None:
        self.client = client
        self.token = secrets.token_urlsafe(24)
        try:
            super().__init__(("127.0.0.1", port), _Exchange)
        except OSError as error:
            raise Refused(
                f"Cannot listen on port {port}: {error.strerror}.", "Choose another with --port."
            ) from error

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/?token={self.token}"

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that leaves in the middle of an answer is not worth a traceback."""


class _Exchange(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        try:
            route = urlsplit(self.path).path
            # Scripts and styles hold nothing of the user's, and a module's import has no token.
            self._admit(needs_token=not route.startswith("/static/"))
            files = {f"/static/{path.name}": path for path in STATIC.iterdir()}
            if (file := {**files, "/": STATIC / "index.html"}.get(route)) is None:
                raise NotFound("There is no such page.", "JSON routes take POST.")
            self._send(HTTPStatus.OK, TYPES[file.suffix], file.read_bytes())
        except FirsthandError as error:
            if error.reason == "NO_TOKEN":  # A person has reloaded the page after a restart.
                self._send(
                    HTTPStatus.UNAUTHORIZED, "text/html", (STATIC / "expired.html").read_bytes()
                )
            else:
                self._refuse(error)

    def do_POST(self) -> None:
        try:
            self._admit(needs_token=True)
            answer = self._answer(urlsplit(self.path).path)
            self._send(HTTPStatus.OK, "application/json", answer.encode())
        except FirsthandError as error:
            self._refuse(error)

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing, because a request line holds the token."""

    def _answer(self, route: str) -> str:
        client = self.server.client
        if route == HERE:
            root = repository.project(client.home, os.fspath(client.repo or Path.cwd()))
            return json.dumps({"repo": str(root or "")})
        if route == STATS:
            found = stats.gather(client, "")
            used, unused = found.used[:USES_SHOWN], found.never_used[:USES_SHOWN]
            shown = asdict(replace(found, used=used, never_used=unused))
            return json.dumps({**shown, "unused": len(found.never_used)})
        if (method := ROUTES.get(route)) is None:
            raise NotFound("There is no such route.", f"Use {' or '.join(PUBLIC)}.")
        return jsonform.dumps(client.call(method, read_request(method, self._body())))

    def _admit(self, *, needs_token: bool) -> None:
        """The Host check stops DNS rebinding, and the Origin check another site's page."""
        hosts = [f"{name}:{self.server.server_port}" for name in ("127.0.0.1", "localhost")]
        origins = [None, *(f"http://{host}" for host in hosts)]
        if self.headers["Host"] not in hosts or self.headers["Origin"] not in origins:
            raise Refused(
                "The request's Host or Origin is not this server.",
                f"Use http://{hosts[0]}.",
                reason="FOREIGN_REQUEST",
            )
        given = parse_qs(urlsplit(self.path).query).get("token", [""])[0]
        given = given or self.headers.get("Authorization", "").removeprefix("Bearer ")
        if needs_token and not hmac.compare_digest(given.encode(), self.server.token.encode()):
            raise Refused(
                "The token is missing, or is from an earlier launch.",
                "Use the address that `firsthand ui` printed, or `Authorization: Bearer TOKEN`.",
                reason="NO_TOKEN",
            )

    def _body(self) -> dict[str, object]:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or self.headers["Transfer-Encoding"]:
            raise BadInput("The body has no valid Content-Length.", "Send one.")
        if len(length) > len(str(MAX_BODY_BYTES)) or int(length) > MAX_BODY_BYTES:
            raise BadInput(
                f"The body is over {MAX_BODY_BYTES:,} bytes.", "Send less.", reason="BODY_TOO_LARGE"
            )
        try:
            body = json.loads(self.rfile.read(int(length)) or b"{}")
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise BadInput("The body is not a JSON object.", 'Send one, such as {"query": "…"}.')
        return body

    def _refuse(self, error: FirsthandError) -> None:
        status = STATUSES.get(error.reason) or STATUSES.get(error.code)
        body = jsonform.dumps(error).encode()
        self._send(status or HTTPStatus.INTERNAL_SERVER_ERROR, "application/json", body)

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        for name, value in HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
