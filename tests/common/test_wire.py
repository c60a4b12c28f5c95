import importlib
import json
import pkgutil
import types
import typing
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand import FirsthandError, jsonform, messages
from firsthand.messages.memory import Kind, Memory, RememberRequest
from firsthand.messages.recall import RecallResponse, Verdict
from firsthand.rpc import codec
from firsthand.v1 import memory_pb2

MESSAGES = [
    value
    for module in pkgutil.iter_modules(messages.__path__, "firsthand.messages.")
    for value in vars(importlib.import_module(module.name)).values()
    if is_dataclass(value) and value.__module__ == module.name
]
SCALARS = {
    int: st.integers(-(2**31), 2**31 - 1),
    float: st.floats(allow_nan=False),
    str: st.text(max_size=4),
    datetime: st.datetimes(timezones=st.just(UTC)),
    typing.Any: st.sampled_from([3, 0.5, "a", True, [1, None], {"a": {"b": 2}}]),
}


def values(kind, depth=0):
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return st.none() if depth > 2 else st.none() | values(arguments[0], depth)
    if origin is tuple:
        items = st.nothing() if depth > 2 else values(arguments[0], depth)
        return st.lists(items, max_size=0 if depth > 2 else 2).map(tuple)
    if origin is Mapping:
        return st.dictionaries(values(arguments[0]), values(arguments[1], depth), max_size=2)
    if is_dataclass(kind):
        hints = typing.get_type_hints(kind)
        return st.builds(kind, **{name: values(hint, depth + 1) for name, hint in hints.items()})
    return SCALARS[kind] if kind in SCALARS else st.from_type(kind)


@pytest.mark.parametrize("kind", MESSAGES, ids=lambda kind: kind.__name__)
@settings(max_examples=4)
@given(data=st.data())
def test_every_message_survives_the_wire(kind, data):
    message = data.draw(values(kind))
    assert codec.decode(kind, codec.encode(message)) == message
    assert list(jsonform.plain(message)) == [field.name for field in fields(kind)]


def test_a_value_from_a_newer_release_reads_as_unspecified():
    newer = memory_pb2.Memory(id="m", kind=99).SerializeToString() + b"\xf8\x07\x01"
    assert codec.decode(Memory, newer) == Memory(id="m", kind=Kind.UNSPECIFIED)


def test_text_that_is_not_unicode_is_refused():
    with pytest.raises(FirsthandError, match="not valid Unicode"):
        codec.encode(RememberRequest(text="caf\udce9"))


def test_json_spells_enums_times_and_absences_as_documented():
    memory = Memory(kind=Kind.FIX, valid_from=datetime(2026, 1, 12, tzinfo=UTC))
    shown = json.loads(jsonform.dumps(RecallResponse(verdict=Verdict.STRONG, memory=memory)))
    assert (shown["verdict"], shown["leads"]) == ("STRONG", [])
    assert shown["memory"]["kind"] == "fix"
    assert shown["memory"]["valid_from"] == "2026-01-12T00:00:00Z"
    assert shown["memory"]["valid_to"] is shown["memory"]["superseded_by"] is None
