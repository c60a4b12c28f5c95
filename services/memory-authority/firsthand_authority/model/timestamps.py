"""Times as the store keeps them: UTC text of one width, which sorts as the times do."""

from datetime import UTC, datetime

Stamp = str

FOREVER: Stamp = "9999-12-31T00:00:00.000000Z"


def stamp(moment: datetime) -> Stamp:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def moment(text: Stamp) -> datetime:
    return datetime.fromisoformat(text)


def ending(text: Stamp) -> datetime | None:
    return None if text == FOREVER else moment(text)


def shown(text: Stamp) -> str:
    """To the second, or to the day when it is midnight."""
    return f"{text[:19]}Z".removesuffix("T00:00:00Z")
