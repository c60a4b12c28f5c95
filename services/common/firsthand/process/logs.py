"""Structured, rotating logs. They hold ids, counts and timings; never a user's text."""

import logging
import logging.handlers
import sys
import traceback
from pathlib import Path

import structlog

from firsthand import home as homes

MAX_BYTES = 5_000_000
KEPT_FILES = 3


def path(home: Path, service: str) -> Path:
    return homes.folder(home, "logs") / f"{service}.log"


def configure(home: Path, service: str, *, to_stderr: bool = False) -> None:
    logger = logging.getLogger("firsthand")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    logger.handlers = [
        logging.handlers.RotatingFileHandler(
            path(home, service), maxBytes=MAX_BYTES, backupCount=KEPT_FILES, encoding="utf-8"
        )
    ]
    if to_stderr:
        logger.addHandler(logging.StreamHandler(sys.stderr))
    # A full disk must cost the log line, not the request.
    logging.raiseExceptions = False
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            _frames_only,
            structlog.processors.JSONRenderer(),
        ],
        logger_factory=lambda *_: logger,
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
    )


def _frames_only(
    _logger: object, _level: str, event: structlog.typing.EventDict
) -> structlog.typing.EventDict:
    """Logs an exception's type and frames. Its message may quote a memory or a secret."""
    given = event.pop("exc_info", None)
    error = given if isinstance(given, BaseException) else sys.exception()
    if given and error:
        frames = traceback.extract_tb(error.__traceback__)
        event["error"] = type(error).__name__
        event["frames"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return event
