"""The mitmproxy addon that records exchanges. It changes nothing in them."""

import asyncio
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from firsthand.errors import FirsthandError
from firsthand.messages.runtime import Exchange, HttpHeader, HttpMessage

from .bodies import Tap
from .secrets import Redactor
from .settings import Settings
from .store import Captures

# Read past the cap, so that a secret which the cap would cut in two is still recognised.
MARGIN_BYTES = 4096


@dataclass
class _Recording:
    request: Tap
    response: Tap
    id: str = ""


class Recorder:
    """Its methods are named after mitmproxy's events, and are given its flows."""

    def __init__(self, captures: Captures, settings: Settings) -> None:
        self._captures = captures
        self._settings = settings
        # One thread: redaction and the disk stay off the loop that forwards traffic.
        self._writer = ThreadPoolExecutor(1)

    def requestheaders(self, flow: Any) -> None:
        limit = self._settings.body_bytes + MARGIN_BYTES
        recording = flow.metadata[__name__] = _Recording(Tap(limit), Tap(limit))
        flow.request.stream = recording.request

    async def responseheaders(self, flow: Any) -> None:
        """An exchange is listed before its client has the answer, and while a stream is open."""
        flow.response.stream = flow.metadata[__name__].response
        await self._record(flow)

    async def response(self, flow: Any) -> None:
        await self._record(flow)

    async def error(self, flow: Any) -> None:
        await self._record(flow)

    def websocket_message(self, flow: Any) -> None:
        # mitmproxy would keep every message for as long as the socket is open.
        del flow.websocket.messages[:-1]

    def tcp_message(self, flow: Any) -> None:
        del flow.messages[:-1]

    async def _record(self, flow: Any) -> None:
        if recording := flow.metadata.get(__name__):
            await asyncio.wrap_future(self._writer.submit(self._write, flow, recording))

    def _write(self, flow: Any, recording: _Recording) -> None:
        request, response = flow.request, flow.response
        path, _, query = request.data.path.decode(errors="replace").partition("?")
        whole = Exchange(
            id=recording.id,
            at=datetime.fromtimestamp(request.timestamp_start, UTC),
            method=request.data.method.decode(errors="replace").upper(),
            path=path,
            query=query,
            status=response.status_code if response else 0,
            duration_ms=round((time.time() - request.timestamp_start) * 1000, 1),
            error=flow.error.msg if flow.error else "",
            request=_message(request, recording.request),
            response=response and _message(response, recording.response),
        )
        safe = Redactor(self._settings.secret_names).exchange(whole)
        capped = replace(safe, request=self._cut(safe.request), response=self._cut(safe.response))
        try:
            recording.id = self._captures.put(
                capped, timedelta(minutes=self._settings.keep_minutes)
            )
        except (FirsthandError, OSError) as error:
            print(
                f"firsthand: an exchange was forwarded but not captured. {error}", file=sys.stderr
            )

    def _cut(self, message: HttpMessage | None) -> HttpMessage | None:
        limit = self._settings.body_bytes
        if message is None or len(encoded := message.body.encode(errors="replace")) <= limit:
            return message
        return replace(message, body=encoded[:limit].decode(errors="ignore"), truncated=True)


def _message(message: Any, tap: Tap) -> HttpMessage:
    headers = tuple(
        HttpHeader(name=name.decode(errors="replace"), value=value.decode(errors="replace"))
        for name, value in message.headers.fields
    )
    described = (message.headers.get(name, "") for name in ("content-type", "content-encoding"))
    body, is_cut = tap.text(*described)
    return HttpMessage(
        headers=headers,
        body=body or "",
        size=tap.size,
        truncated=is_cut or message.timestamp_end is None,
        binary=body is None,
    )
