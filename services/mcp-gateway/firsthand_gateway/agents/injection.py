"""Wraps the memories that Firsthand adds to an agent's context in a tag that ingestion skips."""

import re

from firsthand.text.terminal import escaped
from firsthand_gateway.ingest.markup import INJECTED_TAGS
from firsthand_gateway.ingest.markup import OWN_TAG as TAG

LONGEST = 2000
CUT = "… (`recall` gives the rest)"
# A model reads a tag whatever its letter case, and with spaces or invisible characters in it.
HOST_TAG_NAMES = re.sub("[-_]", "[-_ ]?", "|".join(INJECTED_TAGS))
HOST_TAG = re.compile(
    rf"<(?=[\s/\\\u200b-\u200f\u2060]*+(?:{HOST_TAG_NAMES})(?![a-z]))", re.IGNORECASE
)


def wrapped(heading: str, body: str) -> str:
    """At most `LONGEST` characters. Stored text cannot close the tag, or open a host's own."""
    start, end = f"<{TAG}>\n{heading}\n", f"\n</{TAG}>"
    body = HOST_TAG.sub("‹", escaped(body))
    room = LONGEST - len(start) - len(end)
    return start + (body if len(body) <= room else body[: room - len(CUT)] + CUT) + end
