"""The one thread that works through the pending episodes. The store is its queue."""

import threading
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path

import structlog

from firsthand import model_api
from firsthand.errors import FirsthandError
from firsthand.model_api import Model, ModelError, ModelUnavailable
from firsthand.process.background import Backoff
from firsthand_authority.extraction import prompt, queue, short_prompt
from firsthand_authority.extraction.asker import Asker
from firsthand_authority.extraction.budget import Budget, CapReached
from firsthand_authority.extraction.queue import Pending
from firsthand_authority.extraction.settings import Settings
from firsthand_authority.extraction.settings import read as read_settings
from firsthand_authority.storage.store import Store

FIRST_PAUSE_SECONDS = 5.0
LONGEST_PAUSE_SECONDS = 900.0
# Other authorities hold every lease, and one that dies sends no word.
LEASED_PAUSE_SECONDS = 10.0
# So many failures in a row point at the model, and must not use up the whole queue.
FAILURES_BEFORE_PAUSING = 10
FORMS = {"full": prompt.FORM, "short": short_prompt.FORM}
TOO_MUCH = ("MODEL_TIMEOUT", "REPLY_CUT_OFF")
TRY_SHORT = 'For a small model, set extraction.prompt to "short".'

log = structlog.get_logger()


class Extractor:
    def __init__(
        self, home: Path, store: Store, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self._home, self._store = home, store
        self._budget = Budget(home, clock)
        self._woken, self._stopping = threading.Event(), threading.Event()
        self._working_with: tuple[Model | None, Settings] | None = None
        self._trouble = ""
        self._failures = 0
        self._backoff = Backoff(FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS)
        self._not_before = 0.0

    def start(self) -> None:
        threading.Thread(target=self._run, name="extraction", daemon=True).start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        """It does not wait for a call in flight, whose episode stays pending."""
        self._stopping.set()
        self._woken.set()

    def describe(self) -> tuple[Mapping[str, object], str]:
        try:
            model, settings = configuration = self._configuration()
            spent = self._budget.spent()
        except (FirsthandError, OSError) as error:
            return {"extraction": "stopped"}, f"Extraction is stopped. {error}"
        if configuration != self._working_with:
            self.wake()
        if model is None:
            return {"extraction": "off"}, ""
        facts = {
            "extraction": "paused" if self._trouble else "on",
            "model": model.settings.name,
            "tokens_today": spent,
            "daily_tokens": settings.daily_tokens,
        }
        return facts, self._trouble and f"Extraction is paused. {self._trouble}"

    def step(self) -> float | None:
        """Extracts from one episode. Returns the seconds to the next step; None waits for work."""
        model, settings = configuration = self._configuration()
        if configuration != self._working_with:
            self._working_with, self._not_before, self._trouble = configuration, 0.0, ""
        if (waiting := self._not_before - time.monotonic()) > 0:
            return waiting
        if model is None or not (queued := queue.waiting(self._store)):
            self._trouble = ""
            return None
        with self._store.lease(queued) as leased:
            if not leased:
                return LEASED_PAUSE_SECONDS
            # Another authority may have finished it since the queue was read.
            episode = queue.next_pending(self._store, [leased])
            return self._work_on(episode, model, settings) if episode else 0.0

    def _work_on(self, episode: Pending, model: Model, settings: Settings) -> float:
        asker = Asker(model, FORMS[settings.prompt], self._budget, settings.daily_tokens)
        try:
            cause = self._extract(asker, episode)
        except CapReached:
            self._trouble = (
                f"The daily cap of {settings.daily_tokens:,} tokens is reached. "
                "It resumes at midnight UTC, or when extraction.daily_tokens is raised."
            )
            return self._budget.seconds_until_tomorrow()
        except ModelUnavailable as error:
            self._not_before = time.monotonic() + error.retry_after_seconds
            return max(self._pause(str(error)), error.retry_after_seconds)
        except (FirsthandError, OSError):
            raise
        except Exception as error:
            # One episode that trips a bug must not hold up those behind it.
            log.exception("extraction broke", episode=episode.id)
            cause = f"Extraction broke with {type(error).__name__}; see the authority's log."
        if cause:
            queue.fail(self._store, episode, cause)
        self._failures = self._failures + 1 if cause else 0
        if self._failures >= FAILURES_BEFORE_PAUSING:
            return self._pause(f"{self._failures} episodes in a row have failed. {cause}")
        self._trouble = ""
        self._backoff.reset()
        return 0.0

    def _configuration(self) -> tuple[Model | None, Settings]:
        settings = read_settings(self._home)
        return model_api.configured(self._home) if settings.enabled else None, settings

    def _extract(self, asker: Asker, episode: Pending) -> str:
        """Stores what is sound. Returns why the episode failed, if it did."""
        related = queue.related(self._store, episode) if asker.form.has_context else ()
        # The model leaves out what is known, and a proposal is not known yet.
        known = prompt.labelled([each for each in related if not each.tentative])
        try:
            reading = asker.extract(episode, known, episode.excerpt)
        except ModelUnavailable:
            raise
        except ModelError as error:
            log.warning("extraction failed", episode=episode.id, reason=error.reason)
            too_much = asker.form.has_context and error.reason in TOO_MUCH
            return f"{error} {TRY_SHORT}" if too_much else str(error)
        if self._stopping.is_set():
            return ""
        outcome = queue.complete(
            self._store, episode, reading.summary or episode.summary, reading.facts
        )
        dropped = (*reading.malformed, *reading.unfounded, *outcome.dropped)
        log.info("extracted", episode=episode.id, stored=len(outcome.stored), dropped=len(dropped))
        # Dropping an unfounded fact among sound ones is the check at work, not a failure.
        if reading.malformed or (dropped and not outcome.stored):
            kept = f"{len(outcome.stored)} kept, {len(dropped)} dropped"
            return f"The model's facts were not all usable ({kept}): {dropped[0].rstrip('.')}."
        return ""

    def _pause(self, cause: str) -> float:
        self._trouble = cause
        return self._backoff.pause()

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._woken.clear()
            try:
                seconds = self.step()
            except Exception as error:
                # The settings or the store, as a rule. Either may be mended while this waits.
                seconds = self._pause(str(error))
            if not self._stopping.is_set():
                self._woken.wait(seconds)
