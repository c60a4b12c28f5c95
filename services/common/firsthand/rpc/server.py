"""Runs a service: its socket, health, reflection, request log, and a clean stop."""

import json
import os
import secrets
import select
import signal
import sys
import threading
import time
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

import grpc
import structlog
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from firsthand import config
from firsthand import home as homes
from firsthand.errors import FirsthandError, Refused, Unavailable
from firsthand.messages.lifecycle import (
    DescribeRequest,
    LifecycleService,
    ServiceState,
    ServiceStatus,
)
from firsthand.process import launch, logs, systemd, watchdog
from firsthand.rpc import channels, codec, statuses
from firsthand.rpc import context as calls
from firsthand.rpc.methods import Download, Handler, Method, Upload
from firsthand.rpc.threads import Threads
from firsthand.version import __version__

# Calls that wait (a frozen peer, a room's next message) each hold a thread.
THREADS = 256
GRACE_SECONDS = 3.0
LOOK_SECONDS = 30.0
LONGEST_ID = 64

log = structlog.get_logger()


def _ready(_request: DescribeRequest) -> ServiceStatus:
    return ServiceStatus(state=ServiceState.READY)


@dataclass(frozen=True)
class Service:
    handlers: Sequence[Handler]
    describe: Callable[[DescribeRequest], ServiceStatus] = _ready


def run(name: str, opened: Callable[[Path], AbstractContextManager[Service]]) -> NoReturn:
    """Serves until SIGTERM or SIGINT. `opened` sets the service up, and tears it down after."""
    is_stopped_within = _stop_signals()
    os.umask(0o077)
    notifier = systemd.Notifier()
    status = 0
    try:
        home = homes.current()
        config.read(home)
        if launch.is_remote(home, name):
            raise Refused(
                f"Memory is kept on {config.memory_host(home)}, so {name} does not run here.",
                "To change that, run `firsthand leave`."
                if config.team(home).joined
                else f"To change that, remove [server] from {config.path(home)}.",
            )
        with launch.claim(home, name):
            logs.configure(home, name, to_stderr=launch.is_watched())
            with opened(home) as service, listening(home, name, service):
                log.info("started", service=name, version=__version__, pid=os.getpid())
                _live(homes.socket_path(home, name), notifier, is_stopped_within)
            log.info("stopped", service=name)
    except (FirsthandError, OSError) as error:
        print(error, file=sys.stderr, flush=True)
        status = 1
    # A thread that is loading a model or waiting on a peer must not hold up the exit.
    os._exit(status)


def _stop_signals() -> Callable[[float], bool]:
    """Returns a wait for SIGTERM or SIGINT.

    It waits on a pipe: an Event would sleep through a signal that another thread receives.
    """
    heard, told = os.pipe()
    os.set_blocking(told, False)
    signal.set_wakeup_fd(told)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: None)
    return lambda seconds: bool(select.select([heard], [], [], seconds)[0])


def _live(
    address: Path, notifier: systemd.Notifier, is_stopped_within: Callable[[float], bool]
) -> None:
    bound = address.stat()
    notifier.send("READY=1")
    while not is_stopped_within(notifier.watchdog_seconds / 4 or LOOK_SECONDS):
        if not (address.exists() and os.path.samestat(address.stat(), bound)):
            # Nobody can reach it, and its pid file would keep another from starting. An orderly
            # stop would unlink the path, which may by now be a successor's.
            log.error("socket removed")
            os._exit(1)
        if notifier.watchdog_seconds and watchdog.answers(address):
            notifier.send("WATCHDOG=1")


@contextmanager
def listening(home: Path, name: str, service: Service) -> Iterator[None]:
    """Serves on the service's socket for the length of the block."""

    def describe(request: DescribeRequest) -> ServiceStatus:
        return replace(service.describe(request), pid=os.getpid(), version=__version__)

    server = grpc.server(
        Threads(THREADS),  # type: ignore[arg-type]
        options=[("grpc.max_receive_message_length", calls.MAX_MESSAGE_BYTES)],
    )
    tables: dict[str, dict[str, Any]] = defaultdict(dict)
    for handler in (*service.handlers, LifecycleService.describe.to(describe)):
        method = handler.method
        # Reflection can describe only what has been loaded.
        codec.stub(method.request), codec.stub(method.response)
        tables[method.service][method.name] = _adapt(name, handler)
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(*table) for table in tables.items()]
    )
    checks = health.HealthServicer()
    for served in tables:
        checks.set(served, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection.enable_server_reflection(
        [*tables, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    address = homes.socket_path(home, name)
    address.unlink(missing_ok=True)
    server.add_insecure_port(channels.target(address))
    address.chmod(0o600)
    server.start()
    try:
        yield
    finally:
        checks.enter_graceful_shutdown()
        server.stop(GRACE_SECONDS).wait()
        address.unlink(missing_ok=True)


def _adapt(name: str, handler: Handler) -> Any:
    method = handler.method

    def read(data: bytes) -> Any:
        return data if handler.raw else codec.decode(method.request, data)

    def write(message: Any) -> bytes:
        return bytes(message) if handler.raw else codec.encode(message)

    def unary(data: bytes, context: grpc.ServicerContext) -> bytes:
        with answering(name, method, context):
            return write(handler.function(read(data)))

    def download(data: bytes, context: grpc.ServicerContext) -> Iterator[bytes]:
        with answering(name, method, context):
            yield from map(write, handler.function(read(data)))

    def upload(parts: Iterator[bytes], context: grpc.ServicerContext) -> bytes:
        with answering(name, method, context):
            return write(handler.function(map(read, whole(parts, context))))

    if isinstance(method, Download):
        return grpc.unary_stream_rpc_method_handler(download)
    if isinstance(method, Upload):
        return grpc.stream_unary_rpc_method_handler(upload)
    return grpc.unary_unary_rpc_method_handler(unary)


def whole(parts: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
    """Raises where an upload broke off, so that a handler cannot take a part for the whole."""
    try:
        yield from parts
        if context.is_active():
            return
    except grpc.RpcError:
        pass
    raise Unavailable("The upload broke off.", "Send it again.")


def _activity(context: grpc.ServicerContext) -> Callable[[], bool]:
    """gRPC keeps a call's context variables in its state, so a strong reference would be a cycle.

    Every answered call would then wait for the cycle collector, whose pass stalls the others.
    """
    held = weakref.ref(context)
    return lambda: (living := held()) is not None and living.is_active()


@contextmanager
def answering(
    name: str, method: Method[Any, Any], context: grpc.ServicerContext, *, is_local: bool = True
) -> Iterator[None]:
    """Sets up the call's context, logs it, and turns what the block raises into its status."""
    started = time.monotonic()
    headers = dict(context.invocation_metadata())
    remaining = context.time_remaining()
    # gRPC reports a call without a deadline as one that ends in centuries.
    if remaining is None or remaining > threading.TIMEOUT_MAX:
        remaining = method.deadline
    vouched = headers.get(calls.PRINCIPAL_HEADER) if is_local else None
    call = calls.Call(
        str(headers.get(calls.ID_HEADER) or secrets.token_hex(6))[:LONGEST_ID],
        started + remaining,
        _activity(context),
        cancellable=name in (homes.GATEWAY, homes.PORT),
        principal=calls.Principal(*json.loads(vouched)) if vouched else None,
    )
    calls.CURRENT.set(call)
    structlog.contextvars.bind_contextvars(request=call.id)
    outcome = "OK"
    try:
        yield
    except FirsthandError as error:
        outcome = error.reason
        # Its traceback would be a cycle too, through the frame that threw it in here.
        statuses.abort(context, error.with_traceback(None))
    except PermissionError as error:
        outcome = "NO_PERMISSION"
        cause = f"{name} may not use {error.filename or 'one of its files'}: {error.strerror}."
        statuses.abort(context, Refused(cause, "Check its owner and permissions.", reason=outcome))
    except Exception as error:
        outcome = FirsthandError.code
        log.exception("failed")
        cause = f"{name} failed ({type(error).__name__}: {error})."
        statuses.abort(context, FirsthandError(cause, f"Its log has request {call.id}."))
    finally:
        milliseconds = round((time.monotonic() - started) * 1000, 1)
        log.info("answered", method=method.name, outcome=outcome, ms=milliseconds)
