"""The team's port: gRPC over TLS, in front of this machine's authority and gate."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import grpc

from firsthand import config
from firsthand import home as homes
from firsthand.errors import BadInput, Refused
from firsthand.messages.public import INTERNAL, METHODS
from firsthand.rpc import codec, context, server
from firsthand.rpc.methods import Download, Method, Upload
from firsthand.rpc.threads import Threads
from firsthand_gateway.team import certificates, https
from firsthand_gateway.team.admission import Admission, signed
from firsthand_gateway.team.metrics import Metered

OPTIONS = (
    ("grpc.max_receive_message_length", context.MAX_MESSAGE_BYTES),
    # Otherwise a second server would share the port without a word, and get half of the calls.
    ("grpc.so_reuseport", 0),
    # A laptop that vanishes in the middle of a call must not hold a thread.
    ("grpc.keepalive_time_ms", 60_000),
)


@contextmanager
def opened(home: Path) -> Iterator[server.Service]:
    """Its own socket only says that it is alive."""
    admission = Metered(home)
    with listening(home, admission), https.listening(home, admission):
        yield server.Service([])


@contextmanager
def listening(home: Path, admission: Admission) -> Iterator[None]:
    if not (listen := config.team(home).listen):
        raise Refused("This machine serves no team.", "Run `firsthand setup team` first.")
    tables: dict[str, dict[str, Any]] = defaultdict(dict)
    for method in (*METHODS, *INTERNAL):
        tables[method.service][method.name] = _forward(admission, method)
    port = grpc.server(Threads(server.THREADS), options=OPTIONS)  # type: ignore[arg-type]
    port.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(*table) for table in tables.items()]
    )
    cert, key = certificates.files(home)
    certificates.check(cert, key)
    try:
        port.add_secure_port(
            listen, grpc.ssl_server_credentials([(key.read_bytes(), cert.read_bytes())])
        )
    except RuntimeError as error:
        raise Refused(
            f"Cannot listen on {listen}.", "It may be in use, or not this machine's address."
        ) from error
    port.start()
    try:
        yield
    finally:
        port.stop(server.GRACE_SECONDS).wait()


def _forward(admission: Admission, method: Method[Any, Any]) -> Any:
    """Every request is taken as a stream, so that none is read before its caller is admitted."""

    @contextmanager
    def admitted(call: grpc.ServicerContext) -> Iterator[Any]:
        headers = {name: str(value) for name, value in call.invocation_metadata()}
        token = headers.get("authorization", "").removeprefix("Bearer ")
        address = unquote(call.peer()).partition(":")[2].rpartition(":")[0]
        with (
            server.answering(homes.PORT, method, call, is_local=False),
            admission.admitted(method, token, address),
        ):
            service = method.served_by or headers.get(context.SERVICE_HEADER, "")
            yield admission.peers.get(service, admission.peers[homes.AUTHORITY])

    def request(parts: Iterator[bytes]) -> bytes:
        if (data := next(parts, None)) is None:
            raise BadInput("The call had no request.", "Send one.")
        return codec.encode(signed(codec.decode(method.request, data)))

    def answer(parts: Iterator[bytes], call: grpc.ServicerContext) -> bytes:
        with admitted(call) as peer:
            parts, seconds = server.whole(parts, call), context.current().remaining()
            if isinstance(method, Upload):
                return bytes(peer.upload_raw(method, parts, seconds))
            return bytes(peer.call_raw(method, request(parts), seconds))

    def download(parts: Iterator[bytes], call: grpc.ServicerContext) -> Iterator[bytes]:
        with admitted(call) as peer:
            data = request(server.whole(parts, call))
            yield from peer.download_raw(method, data, context.current().remaining())

    if isinstance(method, Download):
        return grpc.stream_stream_rpc_method_handler(download)
    return grpc.stream_unary_rpc_method_handler(answer)


if __name__ == "__main__":
    server.run(homes.PORT, opened)
