"""Converts between the dataclasses of `firsthand.messages` and protobuf."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cache
from pathlib import PurePosixPath
from typing import Any, TypeVar

from google.protobuf import json_format, struct_pb2
from google.protobuf.message import DecodeError

from firsthand.errors import BadInput

Message = TypeVar("Message")
Convert = Callable[[Any], Any]

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class _Codec:
    """How one value goes to a protobuf constructor, and comes back from a parsed message."""

    outward: Convert
    inward: Convert


def _once_per_class(function: Callable[[type], Message]) -> Callable[[type], Message]:
    return cache(function)


def encode(message: object) -> bytes:
    try:
        data: bytes = stub(type(message))(**_fields_out(message)).SerializeToString()
    except (ValueError, TypeError) as error:
        cause = "text that is not valid Unicode" if isinstance(error, UnicodeError) else error
        raise BadInput(
            f"{type(message).__name__} cannot be sent: {cause}.", "Correct the value."
        ) from error
    return data


def decode(kind: type[Message], data: bytes) -> Message:
    try:
        return _message_in(kind, stub(kind).FromString(data))
    except (DecodeError, OverflowError) as error:
        raise BadInput(
            f"The message is not a valid {kind.__name__}.", "Build it from proto/."
        ) from error


@_once_per_class
def stub(kind: type) -> Any:
    """The protobuf class that a dataclass mirrors."""
    module = kind.__module__.rpartition(".")[2]
    return getattr(importlib.import_module(f"firsthand.v1.{module}_pb2"), kind.__name__)


def _mirror(descriptor: Any) -> Any:
    module = PurePosixPath(descriptor.file.name).stem
    return getattr(importlib.import_module(f"firsthand.messages.{module}"), descriptor.name)


def _fields_out(message: object) -> dict[str, Any]:
    fields = {}
    for name, codec in _codecs(type(message)).items():
        if (value := getattr(message, name)) is not None:
            fields[name] = codec.outward(value) if codec else value
    return fields


def _message_in(kind: type[Message], parsed: Any) -> Message:
    codecs = _codecs(kind)
    fields = {}
    for field, value in parsed.ListFields():
        codec = codecs[field.name]
        fields[field.name] = codec.inward(value) if codec else value
    return kind(**fields)


@_once_per_class
def _codecs(kind: type) -> dict[str, _Codec | None]:
    """Each field's codec; None where the value is the same on both sides."""
    return {field.name: _field_codec(field) for field in stub(kind).DESCRIPTOR.fields}


def _field_codec(field: Any) -> _Codec | None:
    if field.message_type and field.message_type.GetOptions().map_entry:
        entry = _value_codec(field.message_type.fields_by_name["value"])
        if entry is None:
            return _Codec(dict, lambda values: dict(sorted(values.items())))
        return _Codec(
            lambda values: {key: entry.outward(value) for key, value in values.items()},
            lambda values: {key: entry.inward(values[key]) for key in sorted(values)},
        )
    item = _value_codec(field)
    if not field.is_repeated:
        return item
    if item is None:
        return _Codec(tuple, tuple)
    return _Codec(
        lambda values: list(map(item.outward, values)),
        lambda values: tuple(map(item.inward, values)),
    )


def _value_codec(field: Any) -> _Codec | None:
    if field.enum_type:
        return _enum_codec(field.enum_type)
    if field.message_type is None:
        return None
    if codec := WELL_KNOWN.get(field.message_type.full_name):
        return codec
    kind = _mirror(field.message_type)
    return _Codec(_fields_out, lambda parsed: _message_in(kind, parsed))


def _enum_codec(descriptor: Any) -> _Codec:
    enum: type[StrEnum] = _mirror(descriptor)
    members = {value.number: member for value, member in zip(descriptor.values, enum, strict=True)}
    numbers = {member: number for number, member in members.items()}
    # A value from a newer release reads as unspecified.
    return _Codec(
        lambda member: numbers[enum(member)], lambda number: members.get(number, members[0])
    )


def _time_out(moment: datetime) -> dict[str, int]:
    since = moment - EPOCH
    return {"seconds": since.days * 86400 + since.seconds, "nanos": since.microseconds * 1000}


def _time_in(stamp: Any) -> datetime:
    return EPOCH + timedelta(seconds=stamp.seconds, microseconds=stamp.nanos // 1000)


def _json_out(value: Any) -> Any:
    return json_format.ParseDict(value, struct_pb2.Value())


def _json_in(value: Any) -> Any:
    match value.WhichOneof("kind"):
        case "number_value":
            # Protobuf's JSON value has only doubles; counts must not come back as 3.0.
            number = value.number_value
            return int(number) if number.is_integer() else number
        case "struct_value":
            fields = value.struct_value.fields
            return {key: _json_in(fields[key]) for key in sorted(fields)}
        case "list_value":
            return [_json_in(item) for item in value.list_value.values]
        case "string_value" | "bool_value" as kind:
            return getattr(value, kind)
        case _:
            return None


WELL_KNOWN = {
    "google.protobuf.Timestamp": _Codec(_time_out, _time_in),
    "google.protobuf.Value": _Codec(_json_out, _json_in),
}
