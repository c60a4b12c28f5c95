"""The one function that every text passes before a service stores it."""

from firsthand.text.private import without_private
from firsthand.text.redaction import redact
from firsthand.text.terminal import printable


def storable(text: str) -> str:
    """The text without terminal codes, `<private>` spans and secrets.

    The order matters: a colour code may split a tag or a key, and so may a private span.
    """
    return redact(without_private(printable(text)))
