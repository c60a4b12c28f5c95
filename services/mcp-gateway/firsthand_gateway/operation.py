"""An entry of the operation table: one RPC, offered as an MCP tool and as a command."""

import difflib
import re
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields
from enum import Flag, StrEnum, auto
from functools import cached_property
from typing import Any, Generic

from firsthand import jsonform
from firsthand.errors import BadInput, quoted
from firsthand.methods import Request, Response, Transport, Unary, choice

# Annotations as `firsthand.messages` spells them, and the JSON Schema type of each.
FLAT_TYPES = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "tuple[str, ...]": "array",
}


class Profile(Flag):
    LOCAL = auto()
    MEMORY = auto()
    ALL = LOCAL | MEMORY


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


@dataclass(frozen=True)
class Operation(Generic[Request, Response]):
    """Its name is the RPC's, and its arguments are the request's flat fields."""

    method: Unary[Request, Response]
    profile: Profile
    summary: str
    """What an agent reads to choose the tool."""
    render: Callable[[Request, Response], str]
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    """With `required`, the arguments that the command also takes by position."""
    hints: Mapping[str, str] = field(default_factory=dict)
    """Short descriptions for the tool's schema, which has no room for the proto's comments."""
    cli_only: tuple[str, ...] = ()
    """Arguments that the tool does not offer."""
    writes: bool = False

    @property
    def name(self) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", self.method.name).lower()

    @cached_property
    def arguments(self) -> dict[str, Argument]:
        request: Any = self.method.request
        found = (_argument(each) for each in fields(request))
        return {argument.name: argument for argument in found if argument}

    def request(self, given: Mapping[str, object]) -> Request:
        values = {name: value for name, value in given.items() if value is not None}
        for name in values:
            if name not in self.arguments:
                near = difflib.get_close_matches(name, self.arguments, n=1) or self.arguments
                raise BadInput(
                    f"{self.name} has no argument {quoted(name)}.", f"Use: {', '.join(near)}."
                )
        for name in self.required:
            if name not in values:
                raise BadInput(f"{self.name} needs `{name}`.", self.arguments[name].doc)
        return self.method.request(
            **{name: self.arguments[name].read(value) for name, value in values.items()}
        )

    def run(self, client: Transport, given: Mapping[str, object], *, as_json: bool) -> str:
        request = self.request(given)
        response = client.call(self.method, request)
        return jsonform.dumps(response) if as_json else self.render(request, response)


def _argument(declared: Field[Any]) -> Argument | None:
    annotation = str(declared.type).removesuffix(" | None")
    doc = declared.metadata["doc"]
    if annotation in FLAT_TYPES:
        return Argument(declared.name, FLAT_TYPES[annotation], doc)
    if isinstance(declared.default, StrEnum):
        return Argument(declared.name, "string", doc, type(declared.default))
    return None
