"""The gateway's connections to the other three services."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from firsthand import config, repository
from firsthand import home as homes
from firsthand.messages.common import Caller
from firsthand.rpc.connection import Peer
from firsthand.rpc.methods import Download, Method, Request, Response, Transport, Unary, Upload

NAMES = (homes.INDEXER, homes.AUTHORITY, homes.GATE)


class Backends(Transport):
    """Sends each RPC to the service that implements it, with the caller's identity added."""

    def __init__(
        self, home: Path, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self.home = home
        self._clock = clock
        self._peers = {name: Peer(home, name) for name in NAMES}
        self.gate_if_running = Peer(home, homes.GATE, start=False)

    def peer(self, method: Method[Any, Any]) -> Peer:
        return self._peers[method.served_by]

    def caller(self, repo: str) -> Caller:
        identity = config.identity(self.home)
        root = repository.project(self.home, repo)
        return Caller(
            user=identity.user,
            machine=identity.machine,
            repository=repository.identify(root, identity.machine) if root else None,
            sent_at=self._clock(),
        )

    def signed(self, request: Request) -> Request:
        """The request with its `caller` filled in, if it has that field and it is unset."""
        message: Any = request
        if getattr(message, "caller", True) is not None:
            return request
        completed: Request = replace(message, caller=self.caller(getattr(message, "repo", "")))
        return completed

    def call(
        self, method: Unary[Request, Response], request: Request, timeout: float | None = None
    ) -> Response:
        return self.peer(method).call(method, self.signed(request), timeout)

    def download(
        self, method: Download[Request, Response], request: Request, timeout: float | None = None
    ) -> Iterator[Response]:
        return self.peer(method).download(method, self.signed(request), timeout)

    def upload(
        self,
        method: Upload[Request, Response],
        parts: Iterable[Request],
        timeout: float | None = None,
    ) -> Response:
        return self.peer(method).upload(method, map(self.signed, parts), timeout)
