"""An entry of the operation table: one RPC, offered as an MCP tool and as a command."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import Generic

from firsthand import jsonform
from firsthand.rpc.methods import Request, Response, Transport, Unary
from firsthand.text.terminal import escaped
from firsthand_gateway.operations.arguments import Argument, arguments_of, read_request


class Profile(Flag):
    LOCAL = auto()
    MEMORY = auto()
    ALL = LOCAL | MEMORY
    FEW = auto()
    CORE = ALL | FEW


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
    destroys: bool = False
    """The tool can delete or overwrite something for good."""
    leaves_machine: bool = False
    """It may call a service that is not Firsthand's, such as a model API."""
    failures: Callable[[Request, Response], str] = lambda _request, _response: ""
    """What in an answer should fail a CI job, if anything does."""

    @property
    def name(self) -> str:
        return self.method.word

    @property
    def arguments(self) -> Mapping[str, Argument]:
        return arguments_of(self.method)

    def request(self, given: Mapping[str, object]) -> Request:
        return read_request(self.method, given, self.required)

    def run(self, client: Transport, given: Mapping[str, object], *, as_json: bool) -> str:
        request = self.request(given)
        return self.text(request, client.call(self.method, request), as_json=as_json)

    def text(self, request: Request, response: Response, *, as_json: bool) -> str:
        return escaped(jsonform.dumps(response) if as_json else self.render(request, response))
