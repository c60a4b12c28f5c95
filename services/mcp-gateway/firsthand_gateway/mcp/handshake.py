"""Lets a host that gave up on its first request start again in the older protocol.

A host asks `server/discover`, and sends `initialize` if no answer comes soon. After a slow start
both are waiting, and the SDK would answer the first and then refuse the second.
"""

from collections.abc import AsyncIterable

import anyio
from anyio.abc import ObjectSendStream
from mcp.shared.message import SessionMessage

Incoming = SessionMessage | Exception

# Only to read what has been sent already.
LOOK_AHEAD_SECONDS = 0.1


async def relay(incoming: AsyncIterable[Incoming], onward: ObjectSendStream[Incoming]) -> None:
    async with onward:
        opening: list[Incoming] = []
        async for item in incoming:
            opening.append(item)
            break
        if opening and _method(opening[0]) == "server/discover":
            with anyio.move_on_after(LOOK_AHEAD_SECONDS):
                async for item in incoming:
                    opening = [item] if _method(item) == "initialize" else [*opening, item]
        for item in opening:
            await onward.send(item)
        async for item in incoming:
            await onward.send(item)


def _method(item: Incoming) -> str:
    return getattr(item.message, "method", "") if isinstance(item, SessionMessage) else ""
