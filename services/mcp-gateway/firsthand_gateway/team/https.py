"""The HTTPS port beside the team's: MCP, the JSON routes, health and metrics."""

import json
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

import anyio
import anyio.to_thread
import uvicorn
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from firsthand import __version__, config, jsonform
from firsthand.errors import BadInput, Denied, FirsthandError, Refused
from firsthand.messages.lifecycle import ServiceState
from firsthand.rpc import server
from firsthand.text.terminal import escaped
from firsthand_gateway.mcp import tools
from firsthand_gateway.operations.arguments import read_request
from firsthand_gateway.operations.entry import Profile
from firsthand_gateway.review import web
from firsthand_gateway.team import addresses, certificates, remote_tools
from firsthand_gateway.team.metrics import Metered
from firsthand_gateway.team.remote_tools import Agent

Result = TypeVar("Result")

REPOSITORY_HEADER = "Firsthand-Repository"
STATUSES = {
    **web.STATUSES,
    "UNAUTHENTICATED": HTTPStatus.UNAUTHORIZED,
    "PERMISSION_DENIED": HTTPStatus.FORBIDDEN,
    "RATE_LIMITED": HTTPStatus.TOO_MANY_REQUESTS,
}


@contextmanager
def listening(home: Path, admission: Metered) -> Iterator[None]:
    """Does nothing unless `[team] http` is set."""
    if not (listen := config.team(home).http):
        yield
        return
    host, port = addresses.split(listen)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        bound = socket.create_server((host, port), family=family)
    except OSError as error:
        raise Refused(
            f"Cannot listen on {listen}.", "It may be in use, or not this machine's address."
        ) from error
    cert, key = certificates.files(home)
    settings = uvicorn.Config(
        _Site(admission).application,
        ssl_certfile=cert,
        ssl_keyfile=key,
        ws="none",
        # A caller must not choose the address that its failures are counted against.
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_config=None,
        timeout_graceful_shutdown=int(server.GRACE_SECONDS),
    )
    settings.load()
    site = uvicorn.Server(settings)
    thread = threading.Thread(target=site.run, args=([bound],), name="https", daemon=True)
    thread.start()
    try:
        yield
    finally:
        site.should_exit = True
        thread.join()


class _Site:
    def __init__(self, admission: Metered) -> None:
        self._admission = admission
        self._threads = anyio.CapacityLimiter(server.THREADS)
        # Anyone may ask, so the services are asked at most once a second.
        self._health_at = lru_cache(maxsize=1)(lambda _second: admission.health())
        self._health_turn = anyio.CapacityLimiter(1)
        mcp: Server[Any] = Server(
            "firsthand",
            version=__version__,
            instructions=tools.instructions(Profile.MEMORY),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        # Without sessions, any server behind one address can take any request.
        self._mcp = StreamableHTTPSessionManager(
            mcp, json_response=True, stateless=True, max_request_body_size=web.MAX_BODY_BYTES
        )
        self.application = Starlette(
            routes=[
                Route("/mcp", self),
                *(Route(route, self._json, methods=["POST"]) for route in web.PUBLIC),
                Route("/healthz", self._health),
                Route("/metrics", self._metrics),
            ],
            exception_handlers={FirsthandError: self._refusal, ClientDisconnect: _gone},
            lifespan=lambda _: self._mcp.run(),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._admit(Request(scope))
        await self._mcp.handle_request(scope, receive, send)

    async def _list_tools(self, _context: Any, _params: Any) -> types.ListToolsResult:
        listed = map(tools.definition, remote_tools.OPERATIONS.values())
        return types.ListToolsResult(tools=[types.Tool.model_validate(each) for each in listed])

    async def _call_tool(
        self, context: Any, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        run = partial(self._agent(context.request).run, params.name, params.arguments or {})
        try:
            text, failed = await self._blocking(run), False
        except FirsthandError as error:
            text, failed = escaped(str(error)), True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    async def _json(self, request: Request) -> Response:
        await self._admit(request)
        method = web.PUBLIC[request.scope["path"]]
        asked = read_request(method, await _body(request))
        answer = await self._blocking(partial(self._agent(request).call, method, asked))
        return Response(jsonform.dumps(answer), media_type="application/json")

    async def _health(self, _request: Request) -> Response:
        states = await anyio.to_thread.run_sync(
            lambda: self._health_at(int(time.monotonic())), limiter=self._health_turn
        )
        is_ready = set(states.values()) == {ServiceState.READY}
        return JSONResponse(states, HTTPStatus.OK if is_ready else HTTPStatus.SERVICE_UNAVAILABLE)

    async def _metrics(self, request: Request) -> Response:
        await self._admit(request)
        text = await self._blocking(
            partial(self._admission.exposition, self._agent(request).member)
        )
        return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)

    async def _admit(self, request: Request) -> None:
        """Before the body is read. Each call is admitted again, for its role."""
        if request.headers.get("Origin") not in (None, f"https://{request.headers.get('Host')}"):
            raise Denied("This port does not serve web pages.", reason="FOREIGN_REQUEST")
        await self._blocking(partial(self._admission.identify, *_credentials(request)))

    def _agent(self, request: Request) -> Agent:
        member = self._admission.as_holder(*_credentials(request))
        return Agent(member, request.headers.get(REPOSITORY_HEADER, ""))

    async def _blocking(self, function: Callable[[], Result]) -> Result:
        return await anyio.to_thread.run_sync(function, limiter=self._threads)

    async def _refusal(self, _request: Request, error: Any) -> Response:
        status = STATUSES.get(error.reason) or STATUSES.get(error.code) or 500
        self._admission.http_refusals.labels(int(status)).inc()
        headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
        return Response(jsonform.dumps(error), status, headers, "application/json")


async def _gone(_request: Request, _error: Exception) -> Response:
    """A caller that leaves in the middle of its request is not worth a traceback."""
    return Response(status_code=HTTPStatus.BAD_REQUEST)


def _credentials(request: Request) -> tuple[str, str]:
    """The token, and the address that it came from."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    address = request.client.host if request.client else ""
    return token.strip() if scheme.lower() == "bearer" else "", address


async def _body(request: Request) -> dict[str, object]:
    data = bytearray()
    async for part in request.stream():
        data += part
        if len(data) > web.MAX_BODY_BYTES:
            raise BadInput(
                f"The body is over {web.MAX_BODY_BYTES:,} bytes.",
                "Send less.",
                reason="BODY_TOO_LARGE",
            )
    try:
        body = json.loads(data or b"{}")
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise BadInput("The body is not a JSON object.", 'Send one, such as {"query": "…"}.')
    return body
