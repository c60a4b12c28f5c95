"""The call that this thread is answering: its id and its deadline, passed on to further calls."""

import math
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

ID_HEADER = "firsthand-request-id"
MAX_MESSAGE_BYTES = 64 * 1024 * 1024


@dataclass(frozen=True)
class Call:
    id: str = ""
    deadline: float = math.inf
    is_active: Callable[[], bool] = lambda: True
    """False once the caller has gone or the service is stopping."""
    cancellable: bool = False
    """Whether the calls made on its behalf are cancelled when it stops being active."""

    def remaining(self) -> float:
        return self.deadline - time.monotonic()


CURRENT = ContextVar("call", default=Call())  # noqa: B039 (Call is frozen)


def current() -> Call:
    return CURRENT.get()
