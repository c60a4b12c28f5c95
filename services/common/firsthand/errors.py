"""The error classes. Each message is one line for a person: the cause, then the next step."""

from typing import ClassVar

QUOTE_LIMIT = 120


class FirsthandError(Exception):
    """`code` names a gRPC status; `reason` is a stable word that programs may match on."""

    code: ClassVar[str] = "INTERNAL"

    def __init__(self, cause: str, next_step: str = "", *, reason: str = "") -> None:
        super().__init__(" ".join(f"{cause} {next_step}".split()))
        self.reason = reason or self.code


class BadInput(FirsthandError):
    """The request is wrong in itself, or past a stated limit."""

    code = "INVALID_ARGUMENT"


class NotFound(FirsthandError):
    """The request names something that does not exist, or that the caller may not see."""

    code = "NOT_FOUND"


class Refused(FirsthandError):
    """The request is sound, but the present state does not allow it."""

    code = "FAILED_PRECONDITION"


class Denied(Refused):
    """The caller is known, and may not do this."""

    code = "PERMISSION_DENIED"


class Unauthenticated(FirsthandError):
    """The caller showed no working token or invitation."""

    code = "UNAUTHENTICATED"


class Exhausted(FirsthandError):
    """A disk, a quota or a message size ran out."""

    code = "RESOURCE_EXHAUSTED"


class Corrupt(FirsthandError):
    """Stored data is damaged."""

    code = "DATA_LOSS"


class Unsupported(FirsthandError):
    """The other side runs a release that lacks the operation."""

    code = "UNIMPLEMENTED"


class Unavailable(FirsthandError):
    """A service cannot be reached. The request may be tried again."""

    code = "UNAVAILABLE"


class TimedOut(Unavailable):
    """A service did not answer by the deadline."""

    code = "DEADLINE_EXCEEDED"


BY_CODE: dict[str, type[FirsthandError]] = {
    error.code: error
    for error in (
        BadInput,
        NotFound,
        Refused,
        Denied,
        Unauthenticated,
        Exhausted,
        Corrupt,
        Unsupported,
        Unavailable,
        TimedOut,
    )
}


def quoted(value: object) -> str:
    """A user's value as it should stand in a message: quoted, on one line, and short."""
    text = str(value)
    return repr(text if len(text) <= QUOTE_LIMIT else f"{text[:QUOTE_LIMIT]}…")
