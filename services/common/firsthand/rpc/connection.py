"""A connection to one service. It starts the service when needed and outlives its restarts."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any, TypeVar

import grpc

from firsthand import config, membership
from firsthand import home as homes
from firsthand.errors import Exhausted, FirsthandError, Refused, TimedOut, Unavailable, Unsupported
from firsthand.messages.lifecycle import DescribeRequest, LifecycleService
from firsthand.process import launch
from firsthand.process.watchdog import Watchdog
from firsthand.rpc import codec, context, statuses
from firsthand.rpc.channels import channel_to, secure_channel_to
from firsthand.rpc.methods import Download, Method, Request, Response, Transport, Unary, Upload

Result = TypeVar("Result")

# Left to the service that is calling, so that its own error arrives before its caller gives up.
REPLY_MARGIN_SECONDS = 0.3
# A service that is merely busy still describes itself within this.
PROBE_SECONDS = 0.25
# A long poll's deadline allows for the longest wait. One call gets its own wait and this.
BEYOND_WAIT_SECONDS = 30.0
# How soon a call is cancelled after its own caller has gone.
CANCEL_SECONDS = 0.05
# These end in milliseconds, and the thread that cancelling needs would add a third to that.
QUICK = {"Defs", "Refs", "Callers", "Callees", "Impls", "Recall", "Context"}
LOST = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)


class Peer(Transport):
    def __init__(
        self, home: Path, service: str, *, start: bool = True, card: membership.Card | None = None
    ) -> None:
        """With `card`, it calls that team, whichever one the home has joined."""
        self.home = home
        self.service = service
        self._start = start
        self._given_card = card
        self._channel: grpc.Channel | None = None
        self._silent = False
        self._watchdog = Watchdog(home, service)

    def call(
        self, method: Unary[Request, Response], request: Request, timeout: float | None = None
    ) -> Response:
        data = codec.encode(request)
        if timeout is None and (wait := getattr(request, "wait_seconds", None)) is not None:
            timeout = min(method.deadline, max(wait, 0) + BEYOND_WAIT_SECONDS)
        return codec.decode(method.response, self.call_raw(method, data, timeout))

    def download(
        self, method: Download[Request, Response], request: Request, timeout: float | None = None
    ) -> Iterator[Response]:
        for part in self.download_raw(method, codec.encode(request), timeout):
            yield codec.decode(method.response, part)

    def upload(
        self,
        method: Upload[Request, Response],
        parts: Iterable[Request],
        timeout: float | None = None,
    ) -> Response:
        answer = self.upload_raw(method, map(codec.encode, parts), timeout)
        return codec.decode(method.response, answer)

    def call_raw(
        self, method: Method[Any, Any], data: bytes, timeout: float | None = None
    ) -> bytes:
        def send(channel: Any, **options: Any) -> bytes:
            rpc, call = channel.unary_unary(method.path), context.current()
            if call.cancellable and not call.is_active():
                raise _cancelled()
            answer: bytes = (
                _unless_cancelled(call, rpc.future(data, **options))
                if call.cancellable and method.name not in QUICK
                else rpc(data, **options)
            )
            return answer

        return self._attempt(method, timeout, send)

    def download_raw(
        self, method: Method[Any, Any], data: bytes, timeout: float | None = None
    ) -> Iterator[bytes]:
        def send(channel: Any, **options: Any) -> tuple[Any, bytes | None]:
            stream: Any = channel.unary_stream(method.path)(data, **options)
            return stream, next(stream, None)

        stream, first = self._attempt(method, timeout, send)
        try:
            if first is not None:
                yield first
                yield from stream
        except grpc.RpcError as failure:
            raise self._explain(method, failure) from None
        finally:
            stream.cancel()

    def upload_raw(
        self, method: Method[Any, Any], parts: Iterable[bytes], timeout: float | None = None
    ) -> bytes:
        raised: list[Exception] = []

        def watched() -> Iterator[bytes]:
            # gRPC reads the parts on a thread of its own, and would hide why they stopped.
            try:
                yield from parts
            except Exception as error:
                raised.append(error)
                raise

        def send(channel: Any, **options: Any) -> bytes:
            answer: bytes = channel.stream_unary(method.path)(watched(), **options)
            return answer

        # The parts cannot be sent twice, so check the service first in place of a retry.
        self._channel = None
        try:
            return self._attempt(method, timeout, send, tries=1)
        except FirsthandError:
            if raised:
                raise raised[0] from None
            raise

    def check_awake(self) -> None:
        """Raises quickly if the service let a call time out and is silent still.

        For a caller that can do without it, and so should not wait on a frozen one each time.
        """
        if self._silent:
            self.call(LifecycleService.describe, DescribeRequest(), PROBE_SECONDS)
            self._silent = False

    def close(self) -> None:
        channel, self._channel = self._channel, None
        if channel is not None:
            channel.close()

    def _card(self) -> membership.Card | None:
        """Read for each call, since another process may have rotated the token."""
        if self._given_card or self.service not in homes.REMOTE:
            return self._given_card
        return membership.read(self.home) if config.team(self.home).joined else None

    def _headers(self, card: membership.Card | None) -> tuple[tuple[str, str | bytes], ...]:
        call = context.current()
        headers: dict[str, str | bytes] = {context.ID_HEADER: call.id}
        if card:
            headers[context.SERVICE_HEADER] = self.service
            headers["authorization"] = card.token and f"Bearer {card.token}"
        elif call.principal:
            headers[context.PRINCIPAL_HEADER] = json.dumps(astuple(call.principal)).encode()
        return tuple((name, value) for name, value in headers.items() if value)

    def _connect(self, seconds: float, card: membership.Card | None) -> grpc.Channel:
        if card and self._channel is None:
            self._channel = secure_channel_to(card.address, card.trusted(), card.name)
        if (channel := self._channel) is None:
            if self._start:
                launch.ensure(self.home, self.service, min(seconds, launch.START_SECONDS))
            channel = self._channel = channel_to(homes.socket_path(self.home, self.service))
        return channel

    def _attempt(
        self,
        method: Method[Any, Any],
        timeout: float | None,
        send: Callable[..., Result],
        tries: int = 2,
    ) -> Result:
        """Sends again when the service has gone. Writes carry a request id, so that is safe."""
        call = context.current()
        seconds = method.deadline if timeout is None else timeout
        deadline = min(time.monotonic() + seconds, call.deadline - REPLY_MARGIN_SECONDS)
        card = self._card()
        metadata = self._headers(card)
        while True:
            channel = self._connect(deadline - time.monotonic(), card)
            try:
                return send(channel, timeout=deadline - time.monotonic(), metadata=metadata)
            except grpc.RpcError as failure:
                tries -= 1
                if failure.code() is grpc.StatusCode.DEADLINE_EXCEEDED:
                    self._silent = True
                    if self._start and not card:
                        self._watchdog.suspect()
                if failure.code() not in LOST or statuses.sent_by_service(failure):
                    raise self._explain(method, failure) from None
                self._channel = None
                if not tries:
                    raise self._explain(method, failure) from None

    def _explain(self, method: Method[Any, Any], failure: grpc.RpcError) -> FirsthandError:
        if error := statuses.sent_by_service(failure):
            return error
        match failure.code():
            case grpc.StatusCode.UNIMPLEMENTED:
                return Unsupported(
                    f"{self.service} runs a release without {method.name}.", "Upgrade it."
                )
            case grpc.StatusCode.RESOURCE_EXHAUSTED:
                return Exhausted(
                    f"The message is over {context.MAX_MESSAGE_BYTES // 2**20} MB.",
                    "Send or ask for less at once.",
                )
            case _ if self._given_card or launch.is_remote(self.home, self.service):
                given = self._given_card
                return Unavailable(
                    f"Memory on {given.address if given else config.memory_host(self.home)} is "
                    "unreachable; this is not a MISS.",
                    "Work unaided for now, or run `firsthand doctor`.",
                    reason="MEMORY_UNREACHABLE",
                )
            case grpc.StatusCode.DEADLINE_EXCEEDED:
                return TimedOut(
                    f"{self.service} did not answer in time.",
                    "Try again; `firsthand down` restarts it.",
                )
            case _:
                return Unavailable(
                    f"{self.service} is down.",
                    "Start it with `firsthand up`.",
                    reason="SERVICE_DOWN",
                )


def _unless_cancelled(call: context.Call, pending: Any) -> Any:
    """Waits for an RPC, and cancels it if the call that it was made for ends first."""
    while call.is_active():
        with suppress(grpc.FutureTimeoutError):
            return pending.result(CANCEL_SECONDS)
    pending.cancel()
    raise _cancelled()


def _cancelled() -> Refused:
    return Refused("The call was cancelled.", reason="CANCELLED")
