"""Keeps a `remember` on disk while the memory host is unreachable, and sends it once.

Each write is one file holding a serialised RememberRequest, named so that names sort by time.
Its request id makes a second delivery harmless, and its `caller.sent_at` keeps its time.
"""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import structlog

from firsthand import home as homes
from firsthand import validation
from firsthand.errors import BadInput, Exhausted, FirsthandError, NotFound, Refused, Unavailable
from firsthand.files import write_atomically
from firsthand.messages.memory import MemoryService, RememberRequest, RememberResponse
from firsthand.process import launch
from firsthand.process.background import Backoff
from firsthand.rpc import codec
from firsthand.text.storable import storable
from firsthand_gateway.service.backends import Backends

# A tunnel that has silently dropped must not hold an agent for the whole deadline.
REMOTE_SECONDS = 5.0
FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 15.0
MENDABLE = ("STORE_UNUSABLE", "STORE_TOO_NEW", "BAD_CONFIG", "HOME_UNUSABLE", "NOT_THE_OWNER")
QUEUED = "Memory is unreachable. This is safe in the outbox, and will arrive with today's time."

log = structlog.get_logger()


def waiting(home: Path) -> list[Path]:
    return sorted((home / "outbox").glob("*.write"))


def refused(home: Path) -> list[Path]:
    """Writes that the authority turned down. Each file gives the cause and the statement."""
    return sorted((home / "outbox/refused").glob("*.txt"))


class Outbox:
    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._home = backends.home
        self._wake = threading.Event()
        self._stopped = threading.Event()

    def send(self, request: RememberRequest) -> RememberResponse:
        """Takes a request whose `caller` is filled in."""
        request = replace(request, request_id=request.request_id or str(uuid.uuid4()))
        is_remote = launch.is_remote(self._home, homes.AUTHORITY)
        seconds = REMOTE_SECONDS if is_remote else None
        try:
            return self._backends.call(MemoryService.remember, request, seconds)
        except Unavailable as error:
            if not (is_remote or error.reason == "DATABASE_UNAVAILABLE"):
                raise
            self._keep(request)
        self._wake.set()
        return RememberResponse(queued=True, notes=(QUEUED,))

    @contextmanager
    def draining(self) -> Iterator[None]:
        threading.Thread(target=self._drain_until_stopped, name="outbox", daemon=True).start()
        try:
            yield
        finally:
            self._stopped.set()
            self._wake.set()

    def _keep(self, request: RememberRequest) -> None:
        secret_free: dict[str, Any] = {
            name: storable(getattr(request, name)) for name in validation.LIMITS
        }
        secret_free["about"] = tuple(map(storable, request.about))
        secret_free["anchors"] = tuple(
            replace(anchor, target=storable(anchor.target)) for anchor in request.anchors
        )
        assert request.caller and request.caller.sent_at
        name = f"{request.caller.sent_at:%Y%m%dT%H%M%S%f}-{uuid.uuid4().hex[:8]}.write"
        try:
            folder = homes.folder(self._home, "outbox")
            write_atomically(folder / name, codec.encode(replace(request, **secret_free)))
        except OSError as error:
            raise Exhausted(
                f"Memory is unreachable and the outbox cannot be written ({error.strerror}), "
                "so nothing was stored.",
                "Free some space, and remember it again.",
            ) from error

    def _drain_until_stopped(self) -> None:
        backoff = Backoff(FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS)
        while not self._stopped.is_set():
            self._wake.clear()
            try:
                for path in waiting(self._home):
                    self._deliver(path)
            except (FirsthandError, OSError) as error:
                log.info("outbox waits", outcome=getattr(error, "reason", type(error).__name__))
                self._stopped.wait(backoff.pause())
            else:
                backoff.reset()
                self._wake.wait()

    def _deliver(self, path: Path) -> None:
        request = RememberRequest()
        try:
            request = codec.decode(RememberRequest, path.read_bytes())
            self._backends.call(MemoryService.remember, request)
        except FirsthandError as error:
            if not _is_final(error):
                raise
            kept = homes.folder(self._home, "outbox", "refused") / path.name
            write_atomically(kept.with_suffix(".txt"), f"{error}\n\n{request.text}\n".encode())
            path.rename(kept)
            log.warning("outbox write refused", outcome=error.reason)
        else:
            path.unlink()


def _is_final(error: FirsthandError) -> bool:
    """A fault of the write itself. A full, damaged or absent store may yet be mended."""
    return isinstance(error, BadInput | NotFound | Refused) and error.reason not in MENDABLE
