"""Counts what a bare date hides by meaning the start of its day."""

import re
from datetime import time, timedelta

from firsthand.messages.feed import LaterThatDayRequest, LaterThatDayResponse
from firsthand_authority.access import scopes
from firsthand_authority.model import timestamps
from firsthand_authority.storage import memories
from firsthand_authority.storage.store import Store

CLOCK = re.compile(r"\d:\d\d|\d\s?[ap]m", re.IGNORECASE)


def later_that_day(store: Store, request: LaterThatDayRequest) -> LaterThatDayResponse:
    notes = []
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        for name, verb in (("as_of", "began"), ("known_at", "was stored")):
            spelt = getattr(request, name)
            start = reader.date(spelt)
            if not start or CLOCK.search(spelt) or timestamps.moment(start).time() != time():
                continue
            end = timestamps.stamp(timestamps.moment(start) + timedelta(days=1))
            found = memories.count_between(tx, reader.audiences, start, end, name == "known_at")
            if any(found):
                day = timestamps.shown(start)
                notes.append(
                    f"{name}={day} means 00:00 UTC, and so leaves out what {verb} later that day "
                    f"(on any subject; memories: {found[0]:,}, episodes: {found[1]:,}). "
                    f"For the day's end, give {name}={day}T23:59:59Z."
                )
    return LaterThatDayResponse(notes=tuple(notes))
