"""Removes secrets from text before it is stored or sent.

A secret is found by its issuer's format (`issuers`), by the name that it is given (`assignments`),
or by its place in a URL, a header or a command (`places`). The last two also judge the value
(`values`), so that `token=self.token` and "the password is hashed" stay. Hex digests, UUIDs and
identifiers are what memories are found by, so they go only when a name says that they are secret.

Whole transcripts pass through here, so no pattern can backtrack without bound.
`bench/redaction.py` measures both kinds of error.
"""

from firsthand.text.redaction import assignments, issuers, places
from firsthand.text.redaction.values import MARK

__all__ = ["MARK", "redact"]

# Removing one secret can change how its neighbour reads, so the result is read again.
MOST_PASSES = 4


def redact(text: str) -> str:
    """The text with `MARK` in place of each secret. Redacting twice changes nothing more."""
    for _ in range(MOST_PASSES):
        # The lower case of İ alone is longer than the letter, and would shift the spans.
        lowered = text.replace("İ", "I").lower()
        spans = [it for part in (issuers, assignments, places) for it in part.find(text, lowered)]
        if not spans:
            break
        parts, kept_from = [], 0
        for start, end in sorted(spans):
            if start >= kept_from:
                parts += [text[kept_from:start], MARK]
            kept_from = max(kept_from, end)
        text = "".join([*parts, text[kept_from:]])
    return text
