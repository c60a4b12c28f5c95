"""Says when a bare date, which means midnight, hid something from later that day."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from firsthand.errors import FirsthandError
from firsthand.messages.feed import LaterThatDayRequest, ViewService
from firsthand_gateway.service.backends import Backends

ASKED = ("as_of", "known_at", "scope", "user", "container", "repo", "caller")


def noting(backends: Backends, answer: Callable[[Backends, Any], Any], request: Any) -> Any:
    """The answer, with the note among its `reasons` or `notes`."""
    response = answer(backends, request)
    asked = LaterThatDayRequest(
        **{it: getattr(request, it) for it in ASKED if hasattr(request, it)}
    )
    if asked.as_of or asked.known_at:
        # An authority from before 0.3.0 cannot say.
        with suppress(FirsthandError):
            notes = backends.call(ViewService.later_that_day, asked).notes
            field = "reasons" if hasattr(response, "reasons") else "notes"
            return replace(response, **{field: (*getattr(response, field), *notes)})
    return response
