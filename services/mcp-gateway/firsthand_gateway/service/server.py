"""The resident gateway: it forwards every public RPC, except those that it joins itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from firsthand.messages.public import METHODS
from firsthand.rpc import codec, context, server
from firsthand.rpc.methods import Download, Handler, Method, Upload
from firsthand_gateway.deploy.keeper import Keeper
from firsthand_gateway.service import joins
from firsthand_gateway.service.adopted import Follower
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.service.outbox import Outbox


@contextmanager
def opened(home: Path) -> Iterator[server.Service]:
    backends = Backends(home)
    outbox = Outbox(backends)
    joined = {handler.method: handler for handler in joins.handlers(backends, outbox)}
    handlers = (joined.get(method) or forward(backends, method) for method in METHODS)
    adopted = Follower(backends)
    with outbox.draining(), Keeper(home).keeping(), adopted.following():
        yield server.Service([adopted.before(each) for each in handlers])


def forward(backends: Backends, method: Method[Any, Any]) -> Handler:
    """Forwards an RPC as bytes. The request is decoded only to fill in its `caller`."""

    def sign(data: bytes) -> bytes:
        if not hasattr(method.request, "caller"):
            return data
        return codec.encode(backends.signed(codec.decode(method.request, data)))

    def send(data: Any) -> Any:
        peer, seconds = backends.peer(method), context.current().remaining()
        if isinstance(method, Upload):
            return peer.upload_raw(method, map(sign, data), seconds)
        if isinstance(method, Download):
            return peer.download_raw(method, sign(data), seconds)
        return peer.call_raw(method, sign(data), seconds)

    return Handler(method, send, raw=True)
