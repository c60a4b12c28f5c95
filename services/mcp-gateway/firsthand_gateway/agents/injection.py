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
    body, most = HOST_TAG.sub("‹", escaped(body)), room(heading)
    body = body if len(body) <= most else body[: most - len(CUT)] + CUT
    return f"<{TAG}>\n{heading}\n{body}\n</{TAG}>"


def room(heading: str) -> int:
    """How many characters of a body fit under the heading."""
    return LONGEST - len(f"<{TAG}>\n{heading}\n\n</{TAG}>")
