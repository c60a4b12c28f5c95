"""The memory tools for an agent that has no Firsthand beside it, such as one in CI.

The server has none of the agent's files. So `repo` is a repository's URL, and nothing is anchored
to code or checked against it.
"""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from firsthand.errors import BadInput, quoted
from firsthand.messages.common import Caller, Repository
from firsthand.messages.corrections import CorrectAction
from firsthand.messages.memory import RememberRequest
from firsthand.messages.recall import AskResponse, ContextResponse, RecallResponse
from firsthand.repository import normalise_remote
from firsthand.rpc.methods import Request, Response, Transport, Unary
from firsthand_gateway.mcp import tools
from firsthand_gateway.operations.entry import Operation, Profile

OPERATIONS: dict[str, Operation[Any, Any]] = {
    name: replace(each, hints={**each.hints, "repo": "the repository's URL"})
    for name, each in tools.offered(Profile.MEMORY).items()
    if each.method.role
}
LONGEST_URL = 500
NOT_ANCHORED = "It is not anchored to code, which this server does not have."


@dataclass(frozen=True)
class Agent:
    """`repo` is the URL that stands for a request that names none."""

    member: Transport
    repo: str

    def run(self, name: str, arguments: Mapping[str, object]) -> str:
        if (operation := OPERATIONS.get(name)) is None:
            raise BadInput(
                f"There is no tool {quoted(name)} here.", f"Use: {', '.join(OPERATIONS)}."
            )
        for withheld in operation.cli_only:
            if withheld in arguments:
                raise BadInput(f"`{withheld}` is for a person at the CLI.", "Leave it out.")
        request = operation.request(arguments)
        if getattr(request, "action", None) in (CorrectAction.HELPFUL, CorrectAction.WRONG):
            raise BadInput(
                "A mark on an answer is kept on the agent's own machine, and so not here.",
                "Use `invalidate` or `replace` for a memory that is wrong.",
            )
        return operation.text(request, self.call(operation.method, request), as_json=False)

    def call(self, method: Unary[Request, Response], request: Request) -> Response:
        message: Any = request
        caller = Caller(
            repository=_repository(message.repo or self.repo), sent_at=datetime.now(UTC)
        )
        message = replace(message, repo="", caller=caller)
        if getattr(message, "request_id", None) == "":
            message = replace(message, request_id=str(uuid.uuid4()))
        answer: Response = _with_caveats(message, self.member.call(method, message))
        return answer


def _repository(url: str) -> Repository | None:
    if not url:
        return None
    if len(url) > LONGEST_URL or not (origin := normalise_remote(url)):
        raise BadInput(
            "`repo` is not a repository's URL, and this server cannot see your files.",
            "Give what `git remote get-url origin` prints.",
            reason="NOT_A_REMOTE",
        )
    return Repository(aliases=(f"remote:{origin}",), name=origin.rpartition("/")[2])


def _with_caveats(request: object, answer: Any) -> Any:
    match answer:
        case RecallResponse():
            shown = (*filter(None, [answer.memory]), *answer.leads)
        case ContextResponse():
            shown = answer.memories
        case AskResponse():
            shown = answer.citations
        case _ if isinstance(request, RememberRequest) and any(
            not each.startswith("entity:") for each in request.about
        ):
            return replace(answer, notes=(*answer.notes, NOT_ANCHORED))
        case _:
            return answer
    unchecked = (
        f"{memory.id} unchecked: {anchor.target} (this server does not have the code)"
        for memory in shown
        for anchor in memory.anchors
    )
    return replace(answer, reasons=(*unchecked, *answer.reasons))
