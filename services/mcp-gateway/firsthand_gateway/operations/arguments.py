"""Reads a request from flat, loosely typed arguments, as MCP, the CLI and HTTP give them."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import Field, dataclass, fields
from enum import StrEnum
from functools import cache
from typing import Any

from firsthand.errors import BadInput, quoted
from firsthand.rpc.methods import Method, Request, choice

# Annotations as `firsthand.messages` spells them, and the JSON Schema type of each.
FLAT_TYPES = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "tuple[str, ...]": "array",
}


@dataclass(frozen=True)
class Argument:
    name: str
    json_type: str
    doc: str
    enum: type[StrEnum] | None = None

    @property
    def choices(self) -> list[str]:
        return [member.value for member in self.enum or () if member]

    def read(self, value: object) -> object:
        """Takes the spellings that agents really send: `"5"` for 5, one string for a list."""
        if self.enum:
            return choice(self.enum, str(value), self.name)
        match self.json_type, value:
            case ("string", str()) | ("boolean", bool()):
                return value
            case _, bool():
                pass
            case "string", int() | float():
                return str(value)
            case "boolean", "true" | "false":
                return value == "true"
            case "integer", str() | int() | float() if re.fullmatch(
                r"-?\d{1,18}(\.0)?", str(value)
            ):
                return int(str(value).removesuffix(".0"))
            case "number", str() | int() | float() if re.fullmatch(r"-?\d*\.?\d+", str(value)):
                return float(str(value))
            case "array", str():
                return (value,)
            case "array", [*items] if all(isinstance(item, str) for item in items):
                return tuple(items)
        wanted = "list of strings" if self.json_type == "array" else self.json_type
        raise BadInput(f"`{self.name}` is {quoted(value)}.", f"Give a valid {wanted}.")


def arguments_of(method: Method[Any, Any]) -> Mapping[str, Argument]:
    request: type = method.request
    return _arguments_in(request)


@cache
def _arguments_in(request: type) -> Mapping[str, Argument]:
    found = map(_argument, fields(request))
    return {argument.name: argument for argument in found if argument}


def read_request(
    method: Method[Request, Any], given: Mapping[str, object], required: tuple[str, ...] = ()
) -> Request:
    arguments = arguments_of(method)
    values = {name: value for name, value in given.items() if value is not None}
    for name in values:
        if name not in arguments:
            near = difflib.get_close_matches(name, arguments, n=1) or arguments
            raise BadInput(
                f"{method.word} has no argument {quoted(name)}.", f"Use: {', '.join(near)}."
            )
    for name in required:
        if name not in values:
            raise BadInput(f"{method.word} needs `{name}`.", arguments[name].doc)
    return method.request(**{name: arguments[name].read(value) for name, value in values.items()})


def _argument(declared: Field[Any]) -> Argument | None:
    annotation = str(declared.type).removesuffix(" | None")
    doc = declared.metadata["doc"]
    if annotation in FLAT_TYPES:
        return Argument(declared.name, FLAT_TYPES[annotation], doc)
    if isinstance(declared.default, StrEnum):
        return Argument(declared.name, "string", doc, type(declared.default))
    return None
