"""The call that this thread is answering: its id, deadline and principal, which it passes on."""

import math
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

ID_HEADER = "firsthand-request-id"
# Believed only on Unix sockets, where the caller could read the store's file anyway.
PRINCIPAL_HEADER = "firsthand-principal-bin"
# On a team's port: which service is to describe itself.
SERVICE_HEADER = "firsthand-service"
MAX_MESSAGE_BYTES = 64 * 1024 * 1024


@dataclass(frozen=True)
class Principal:
    """The member of a team whose token came with a call."""

    member: str
    role: str
    machine: str
    digest: str
    """The token's hash."""


@dataclass(frozen=True)
class Call:
    id: str = ""
    deadline: float = math.inf
    is_active: Callable[[], bool] = lambda: True
    """False once the caller has gone or the service is stopping."""
    cancellable: bool = False
    """Whether the calls made on its behalf are cancelled when it stops being active."""
    principal: Principal | None = None

    def remaining(self) -> float:
        return self.deadline - time.monotonic()


CURRENT = ContextVar("call", default=Call())  # noqa: B039 (Call is frozen)


def current() -> Call:
    return CURRENT.get()
