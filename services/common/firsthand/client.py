"""The typed Python client."""

import os
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from firsthand import config
from firsthand import home as homes
from firsthand.errors import BadInput
from firsthand.messages.public import Calls
from firsthand.process import launch
from firsthand.rpc.connection import Peer
from firsthand.rpc.methods import Download, Request, Response, Unary, Upload


class Client(Calls):
    """Talks to this machine's gateway, and starts it if it is not running.

    Each RPC in proto/ is a method. Answers are frozen dataclasses from `firsthand.messages`,
    and failures are `FirsthandError`s. One client may be shared between threads.

    `repo` is the default for every call's `repo`, and is itself the working directory by default.
    """

    def __init__(
        self,
        repo: str | os.PathLike[str] | None = None,
        home: str | os.PathLike[str] | None = None,
    ) -> None:
        self.repo = repo
        self.home = Path(home).expanduser().resolve() if home else homes.current()
        self._gateway = Peer(self.home, homes.GATEWAY)
        self._started = False

    def call(
        self, method: Unary[Request, Response], request: Request, timeout: float | None = None
    ) -> Response:
        return self._ready().call(method, self._complete(request), timeout)

    def download(
        self, method: Download[Request, Response], request: Request, timeout: float | None = None
    ) -> Iterator[Response]:
        return self._ready().download(method, self._complete(request), timeout)

    def upload(
        self,
        method: Upload[Request, Response],
        parts: Iterable[Request],
        timeout: float | None = None,
    ) -> Response:
        return self._ready().upload(method, parts, timeout)

    def close(self) -> None:
        self._gateway.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ready(self) -> Peer:
        """Starts the gateway ahead of the first call, so that the start costs it no time."""
        config.read(self.home)
        if not self._started:
            launch.ensure(self.home, homes.GATEWAY)
            self._started = True
        return self._gateway

    def _complete(self, request: Request) -> Request:
        """Adds what only the client knows: its folder, and an id that makes a retry safe."""
        message: Any = request
        if hasattr(message, "repo"):
            message = replace(message, repo=self._absolute(message.repo))
        if getattr(message, "request_id", None) == "":
            message = replace(message, request_id=str(uuid.uuid4()))
        completed: Request = message
        return completed

    def _absolute(self, repo: str) -> str:
        named = Path(os.path.expanduser(self.repo or ""), os.path.expanduser(repo))  # noqa: PTH111
        try:
            return str(named.absolute())
        except FileNotFoundError as error:
            raise BadInput(
                "The working directory no longer exists.", "Change to one that does."
            ) from error
