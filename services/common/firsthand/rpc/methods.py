"""Typed descriptions of RPCs. `firsthand.messages` holds one for each RPC in proto/."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Generic, TypeVar

from firsthand.errors import BadInput, quoted

Request = TypeVar("Request")
Response = TypeVar("Response")
Choice = TypeVar("Choice", bound=StrEnum)
Item = TypeVar("Item")


@dataclass(frozen=True, kw_only=True)
class Method(Generic[Request, Response]):
    service: str
    name: str
    request: type[Request]
    response: type[Response]
    served_by: str
    deadline: float
    doc: str
    role: str = ""
    """The least `Role` that may call it on a team's port. Empty means that nobody may."""

    @property
    def path(self) -> str:
        return f"/{self.service}/{self.name}"

    @property
    def word(self) -> str:
        """The name as tools and commands spell it: `graph_report`."""
        return re.sub(r"(?<!^)(?=[A-Z])", "_", self.name).lower()


@dataclass(frozen=True)
class Handler:
    """An RPC and the function that answers it. A `raw` function takes and returns bytes."""

    method: Method[Any, Any]
    function: Callable[[Any], Any]
    raw: bool = False


class Unary(Method[Request, Response]):
    """One request, one response."""

    def to(self, function: Callable[[Request], Response]) -> Handler:
        return Handler(self, function)


class Download(Method[Request, Response]):
    """One request, a stream of responses."""

    def to(self, function: Callable[[Request], Iterator[Response]]) -> Handler:
        return Handler(self, function)


class Upload(Method[Request, Response]):
    """A stream of requests, one response."""

    def to(self, function: Callable[[Iterator[Request]], Response]) -> Handler:
        return Handler(self, function)


class Transport(ABC):
    """Something that can carry the three kinds of RPC."""

    @abstractmethod
    def call(
        self, method: Unary[Request, Response], request: Request, timeout: float | None = None
    ) -> Response: ...

    @abstractmethod
    def download(
        self, method: Download[Request, Response], request: Request, timeout: float | None = None
    ) -> Iterator[Response]: ...

    @abstractmethod
    def upload(
        self,
        method: Upload[Request, Response],
        parts: Iterable[Request],
        timeout: float | None = None,
    ) -> Response: ...


def choice(enum: type[Choice], value: str, name: str) -> Choice:
    """Reads an enum's value as people spell it, in any letter case."""
    spelt = str(value).strip().lower().replace("-", "_")
    for member in enum:
        if member.lower() == spelt:
            return member
    choices = ", ".join(member for member in enum if member)
    raise BadInput(f"{quoted(value)} is not a valid {name}.", f"Use one of: {choices}.")


def many(values: Sequence[Item]) -> tuple[Item, ...]:
    """A repeated field's value. A lone string is one item, not its letters."""
    return (values,) if isinstance(values, str) else tuple(values)  # type: ignore[return-value]
