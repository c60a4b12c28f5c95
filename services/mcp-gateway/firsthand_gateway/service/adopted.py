"""Follows the adopted repositories, so that an edit to a rule needs no command."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import structlog

from firsthand import repository
from firsthand.errors import FirsthandError
from firsthand.messages.recall import RecallService
from firsthand.messages.review import ReviewService
from firsthand.process.background import Backoff, repeating
from firsthand.rpc import codec, context
from firsthand.rpc.methods import Handler
from firsthand_gateway.adopt import sources, state, sync
from firsthand_gateway.adopt.checkout import Checkout
from firsthand_gateway.service.backends import Backends

LOOK_SECONDS = 5.0
# How long a read waits for its repository's changes to be stored, within a third of its own time.
WAIT_SECONDS = 3.0
# A new file in a folder that held no rule or doc changes nothing that is watched. A read looks
# for such files this often.
SEARCH_SECONDS = 60.0

log = structlog.get_logger()


@dataclass
class _Followed:
    watched: list[Path]
    stamp: str = ""
    passed_at: float = 0.0
    retry_at: float = 0.0
    backoff: Backoff = field(default_factory=lambda: Backoff(LOOK_SECONDS, 600))
    thread: threading.Thread | None = None


class Follower:
    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._followed: dict[Path, _Followed] = {}
        self._lock = threading.Lock()

    @contextmanager
    def following(self) -> Iterator[None]:
        with repeating("adopted", self._look_at_all, LOOK_SECONDS):
            yield

    def before(self, handler: Handler) -> Handler:
        """Makes a read of memory wait for the changes that were saved before it."""
        method = handler.method
        is_read = method in vars(RecallService).values() or method == ReviewService.list_memories

        def answer(request: Any) -> Any:
            given = codec.decode(method.request, request) if handler.raw else request
            self._catch_up(given.repo)
            return handler.function(request)

        return replace(handler, function=answer) if is_read else handler

    def _catch_up(self, repo: str) -> None:
        home = self._backends.home
        with suppress(FirsthandError, OSError):
            root = repository.project(home, repo) if (home / state.FOLDER).exists() else None
            if root and (path := state.path_of(home, root)).exists():
                deadline = time.monotonic() + min(WAIT_SECONDS, context.current().remaining() / 3)
                # A pass that was under way may have begun before the save.
                for _ in range(2):
                    if not (thread := self._look(path, SEARCH_SECONDS)):
                        return
                    thread.join(max(deadline - time.monotonic(), 0))

    def _look_at_all(self) -> None:
        for path in state.everything(self._backends.home):
            self._look(path, float("inf"))

    def _look(self, path: Path, stale_seconds: float) -> threading.Thread | None:
        """The pass that is under way, or a new one if anything has changed."""
        with self._lock:
            followed, now = self._followed.setdefault(path, _Followed([])), time.monotonic()
            if followed.thread and followed.thread.is_alive():
                return followed.thread
            stamp = sources.stamp_of(followed.watched)
            is_due = stamp != followed.stamp or now - followed.passed_at > stale_seconds
            if not is_due or now < followed.retry_at:
                return None
            arguments = (path, followed, stamp)
            followed.thread = threading.Thread(target=self._pass, args=arguments, daemon=True)
            followed.thread.start()
            return followed.thread

    def _pass(self, path: Path, followed: _Followed, stamp: str) -> None:
        try:
            if counts := +sync.follow(self._backends.home, path, self._backends):
                log.info("adopted texts updated", **counts)
            # If this list is new, the stamp no longer fits it, and one more pass follows.
            followed.watched = _watched(self._backends.home, path)
            followed.stamp, followed.passed_at = stamp, time.monotonic()
            followed.backoff.reset()
        except Exception as error:
            # Only the kind of fault: its message may quote a file.
            outcome = getattr(error, "reason", type(error).__name__)
            log.warning("adopted texts not updated", outcome=outcome)
            followed.retry_at = time.monotonic() + followed.backoff.pause()


def _watched(home: Path, path: Path) -> list[Path]:
    if (adoption := state.load(path)) is None:
        return [path]
    root, notes = Path(adoption.root), Path(adoption.memory_folder)
    files = (root / name for name in adoption.watched)
    return [path, home / "config.toml", notes, *notes.glob("*.md"), *Checkout(root).signs(), *files]
