"""Wraps the memories that Firsthand adds to an agent's context in a tag that ingestion skips."""

from firsthand_gateway.ingest.markup import OWN_TAG as TAG

LONGEST = 2000
CUT = "… (`recall` gives the rest)"


def wrapped(heading: str, body: str) -> str:
    """At most `LONGEST` characters. Stored text cannot close the tag, or open a host's own."""
    start, end = f"<{TAG}>\n{heading}\n", f"\n</{TAG}>"
    for name in (TAG, "system-reminder"):
        body = body.replace(f"<{name}", f"‹{name}").replace(f"</{name}", f"‹/{name}")
    room = LONGEST - len(start) - len(end)
    return start + (body if len(body) <= room else body[: room - len(CUT)] + CUT) + end
