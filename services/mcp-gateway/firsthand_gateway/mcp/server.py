"""MCP over stdio. It answers the handshake alone, and reaches the gateway only for a tool call."""

import os
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anyio
import anyio.to_thread
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from firsthand import __version__, jsonform
from firsthand import home as homes
from firsthand.errors import BadInput, FirsthandError, quoted
from firsthand.process import launch
from firsthand.rpc import context
from firsthand.text.terminal import escaped
from firsthand_gateway.agents import agent_folder, orientation
from firsthand_gateway.agents.registry import BY_HOOK, HOST_VARIABLE
from firsthand_gateway.mcp import handshake, tools
from firsthand_gateway.operations.entry import Profile

if TYPE_CHECKING:
    from firsthand.client import Client

SERVICES = {Profile.LOCAL: (homes.INDEXER,), Profile.MEMORY: (homes.AUTHORITY, homes.GATE)}
# Long enough for the handshake to finish before the services compete with it for the CPU.
WARM_UP_DELAY_SECONDS = 1.0


class Session:
    """One agent's connection."""

    def __init__(self, profile: Profile, *, as_json: bool) -> None:
        self.profile = profile
        self.as_json = as_json
        self.operations = tools.offered(profile)
        self.host, self.started = os.environ.get(HOST_VARIABLE, ""), time.time()
        self.courier = orientation.Courier(lambda: orientation.fetch(self.client, host=self.host))
        # A JSON result is one object of its documented shape, with no room for anything else.
        if as_json or Profile.MEMORY not in profile or os.environ.get(BY_HOOK):
            self.courier.delivered = True

    @cached_property
    def client(self) -> "Client":
        from firsthand.client import Client

        return Client(orientation.project_folder())

    def warm_up(self) -> None:
        """Starts the profile's services, so that the models are loaded by the first recall."""
        wanted = [name for part in self.profile & Profile.ALL for name in SERVICES[part]]
        for service in (homes.GATEWAY, *wanted):
            # The first tool call that needs the service reports why it cannot start.
            with suppress(FirsthandError, OSError):
                launch.ensure(homes.current(), service)
        self.courier.prepare()

    def call(self, name: str, arguments: Mapping[str, object]) -> types.CallToolResult:
        try:
            return _result(self._run(name, arguments))
        except FirsthandError as error:
            return _result(jsonform.dumps(error) if self.as_json else str(error), failed=True)

    def _run(self, name: str, arguments: Mapping[str, object]) -> str:
        if name not in self.operations:
            raise BadInput(
                f"There is no tool {quoted(name)} in this profile.",
                f"Use: {', '.join(self.operations)}.",
            )
        operation = self.operations[name]
        for withheld in operation.cli_only:
            if withheld in arguments:
                raise BadInput(f"`{withheld}` is for a person at the CLI.", "Leave it out.")
        by_hook = orientation.comes_by_hook(homes.current(), self.host, self.started)
        if by_hook or (name == "context" and not arguments.get("query")):
            self.courier.delivered = True
        # Only a tool that depends on memory anyway may wait for it.
        on_memory = operation.profile is Profile.MEMORY or name == "status"
        self.courier.prepare(afresh=on_memory)
        if "repo" in operation.arguments:
            arguments = {**arguments, "repo": self._repo(arguments.get("repo"))}
        answer = operation.run(self.client, arguments, as_json=self.as_json)
        return "\n\n".join(filter(None, (answer, self.courier.take(wait=on_memory))))

    def _repo(self, given: object) -> object:
        """A missing or relative `repo` is taken from the work tree that the agent has entered."""
        entered = agent_folder.follow(self.client.home, str(self.client.repo or "."))
        if entered and isinstance(given, str | None):
            return str(Path(entered, os.path.expanduser(given or "")))  # noqa: PTH111 (no error)
        return given


def serve(profile: Profile, *, as_json: bool) -> None:
    session = Session(profile, as_json=as_json)

    async def list_tools(_context: Any, _params: Any) -> types.ListToolsResult:
        listed = (tools.definition(each, profile) for each in session.operations.values())
        return types.ListToolsResult(tools=[types.Tool.model_validate(each) for each in listed])

    async def call_tool(_context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        ended = threading.Event()
        # The worker thread inherits this, and cancels its RPC when the host cancels the call.
        context.CURRENT.set(context.Call(is_active=lambda: not ended.is_set(), cancellable=True))
        try:
            return await anyio.to_thread.run_sync(
                session.call, params.name, params.arguments or {}, abandon_on_cancel=True
            )
        finally:
            ended.set()

    server: Server[Any] = Server(
        "firsthand",
        version=__version__,
        instructions=tools.instructions(profile),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

    async def run() -> None:
        onward, relayed = anyio.create_memory_object_stream[handshake.Incoming]()
        async with stdio_server() as (incoming, outgoing), anyio.create_task_group() as tasks:
            tasks.start_soon(handshake.relay, incoming, onward)
            await server.run(relayed, outgoing, server.create_initialization_options())

    warm_up = threading.Timer(WARM_UP_DELAY_SECONDS, session.warm_up)
    warm_up.daemon = True
    warm_up.start()
    anyio.run(run)
    # The input has closed. A thread that still waits for a service must not hold up the exit.
    os._exit(0)


def _result(text: str, *, failed: bool = False) -> types.CallToolResult:
    # No structuredContent: a host that finds some shows it in place of the text.
    return types.CallToolResult(content=[types.TextContent(text=escaped(text))], is_error=failed)
