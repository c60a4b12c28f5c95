"""An export's lines: a header, one JSON object for each record, and an end."""

import json
import re
from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields, replace
from typing import Any

from firsthand.errors import BadInput, Refused, quoted
from firsthand.messages.memory import EntityType, Kind
from firsthand_authority.model import timestamps
from firsthand_authority.model.records import (
    Anchor,
    Belief,
    Change,
    Correction,
    Effect,
    Episode,
    Extraction,
    Mention,
    Name,
    Report,
    Role,
    Standing,
    Statement,
    Tombstone,
)

# Format 2 may hold joins, repositories that share an alias, and members' names.
FORMAT = 2


@dataclass(frozen=True)
class Header:
    format: int = FORMAT


@dataclass(frozen=True)
class KnownRepository:
    id: str
    name: str
    aliases: list[str]
    # Only in the journal, since 0.3.0: these are all of its aliases, and replace the earlier ones.
    whole: bool = False


@dataclass(frozen=True)
class End:
    """Without it, an export that was cut at the end of a line would look whole."""


# In the order that they are written: each refers only to those before it. Tombstones come last,
# so that they do not bar what their own store kept.
STORED: dict[str, type] = {
    "episode": Episode,
    "statement": Statement,
    "correction": Correction,
    "effect": Effect,
    "mention": Mention,
    "name": Name,
    "anchor": Anchor,
    "conflict": Report,
    "belief": Belief,
    "tombstone": Tombstone,
}
KINDS: dict[str, type] = {
    "firsthand-export": Header,
    "repository": KnownRepository,
    **STORED,
    "end": End,
}
LABELS = {kind: label for label, kind in KINDS.items()}
FIELDS = {kind: {field.name: field for field in fields(kind)} for kind in LABELS}

TIMES = ("occurred_at", "recorded_at", "valid_from", "valid_to", "made_at", "known_from")
CHOICES: dict[tuple[type, str], Any] = {
    (Statement, "kind"): Kind,
    (Episode, "standing"): Standing,
    (Episode, "extraction"): Extraction,
    (Belief, "standing"): Standing,
    (Mention, "role"): Role,
    (Name, "type"): EntityType,
    (Effect, "change"): Change,
}
AUDIENCE = re.compile(r"global|(?:user|container|repository):.*", re.DOTALL)
SURROGATE = re.compile("[\ud800-\udfff]")
FITS: dict[Any, Callable[[Any], bool]] = {
    str: lambda value: isinstance(value, str) and not SURROGATE.search(value),
    bool: lambda value: isinstance(value, bool),
    int: lambda value: type(value) is int and 0 <= value < 2**31,
    float: lambda value: type(value) in (int, float) and 0 <= value <= 1,
    list[str]: lambda value: isinstance(value, list) and value != [] and all(map(FITS[str], value)),
}


def line(record: object) -> str:
    values: dict[str, object] = {"record": LABELS[type(record)]}
    for name, field in FIELDS[type(record)].items():
        value = getattr(record, name)
        values[name] = bool(value) if field.type is bool else value
    if values.get("whole") is False:
        del values["whole"]
    if values.get("member") == "":
        del values["member"]
    return json.dumps(values, ensure_ascii=False)


def record(text: str) -> Any:
    """Raises BadInput with what is wrong with the line."""
    try:
        values = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"it is not JSON ({getattr(error, 'msg', 'too deep or long')})") from error
    label = values.pop("record", None) if isinstance(values, dict) else None
    if not isinstance(label, str) or label not in KINDS:
        raise BadInput("it is not a record of a Firsthand export")
    kind = KINDS[label]
    if kind is Header and FITS[int](values.get("format")) and values["format"] > FORMAT:
        raise Refused(
            f"The export is from a newer release (format {values['format']}).",
            "Nothing was imported. Upgrade Firsthand.",
            reason="EXPORT_TOO_NEW",
        )
    for name, field in FIELDS[kind].items():
        if name not in values and field.default is MISSING:
            raise BadInput(f"the {label} has no `{name}`")
    found = kind(**{name: _checked(kind, name, value) for name, value in values.items()})
    if isinstance(found, Statement) and found.valid_to < found.valid_from:
        raise BadInput("the statement ends before it starts")
    if isinstance(found, Effect) and found.change in (Change.START, Change.END):
        return replace(found, value=_time("value", found.value))
    return found


def _checked(kind: type, name: str, value: Any) -> Any:
    field = FIELDS[kind].get(name)
    if field is None:
        raise BadInput(f"the {LABELS[kind]} has the unknown field {quoted(name)}")
    choices = CHOICES.get((kind, name))
    if (
        not FITS[field.type](value)
        or (choices and not (value and value in choices.__members__.values()))
        or (name == "audience" and not AUDIENCE.fullmatch(value))
    ):
        raise BadInput(f"`{name}` cannot be {quoted(value)}")
    if name in TIMES:
        return _time(name, value)
    return value


def _time(name: str, text: str) -> timestamps.Stamp:
    try:
        moment = timestamps.moment(text)
        if moment.tzinfo:
            return timestamps.stamp(moment)
    except (ValueError, OverflowError):
        pass
    raise BadInput(f"`{name}` is {quoted(text)}, not a time like 2026-03-01T14:30:00Z")
