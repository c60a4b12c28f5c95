"""Loads the configured models in the background, and again when the configuration changes."""

import threading
import time
from collections.abc import Callable

import structlog

from firsthand.errors import FirsthandError
from firsthand.messages.common import Progress
from firsthand.messages.lifecycle import ServiceState, ServiceStatus
from firsthand_gate.models import sentence_transformers
from firsthand_gate.models.protocols import Models
from firsthand_gate.settings import ModelNames, Settings

# After a failure, the first request this much later tries again: the network may be back.
RETRY_SECONDS = 60
NO_EMBEDDER = ServiceStatus(state=ServiceState.READY, detail="gate.embedder is empty")

log = structlog.get_logger()


class Loader:
    def __init__(
        self, on_load: Callable[[], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.models: Models | None = None
        self.status = NO_EMBEDDER
        self._on_load = on_load
        self._clock = clock
        self._names = ModelNames()
        self._retry_at: float | None = None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    def follow(self, settings: Settings) -> None:
        """Returns at once."""
        with self._lock:
            is_due = self._retry_at is not None and self._clock() >= self._retry_at
            is_busy = self.status.state is ServiceState.LOADING
            if is_busy or (settings.model_names == self._names and not is_due):
                return
            self._names, self._retry_at, self.models = settings.model_names, None, None
            if not self._names.embedder:
                self.status = NO_EMBEDDER
                return
            self._report(Progress(activity="loading models"))
            self._thread = threading.Thread(target=self._load, args=(settings,), daemon=True)
            self._thread.start()

    def wait(self, seconds: float) -> None:
        if thread := self._thread:
            thread.join(seconds)

    def _load(self, settings: Settings) -> None:
        try:
            self.models = sentence_transformers.load(settings, self._report)
        except FirsthandError as error:
            log.warning("models unavailable", cause=str(error))
            self._retry_at = self._clock() + RETRY_SECONDS
            self.status = ServiceStatus(state=ServiceState.DEGRADED, detail=str(error))
        else:
            log.info("models loaded", embedder=settings.model_names.embedder)
            self.status = ServiceStatus(state=ServiceState.READY)
            self._on_load()

    def _report(self, progress: Progress) -> None:
        self.status = ServiceStatus(
            state=ServiceState.LOADING, detail="The models are loading.", progress=progress
        )
