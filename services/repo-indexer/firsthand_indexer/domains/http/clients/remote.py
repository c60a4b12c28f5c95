"""Recognises calls of gRPC's and tRPC's procedures, and the enqueuing of jobs."""

import re
from itertools import takewhile

from firsthand_indexer.domains.http.frameworks.grpc import described
from firsthand_indexer.domains.http.shapes.declarations import JOB, RPC, SCRIPTS
from firsthand_indexer.domains.http.tracing.tracer import File
from firsthand_indexer.domains.http.tracing.values import (
    Invocation,
    Thing,
    calls_in,
    chain,
    name_of,
    package_of,
    qualified,
    text,
)
from firsthand_indexer.model.generated import is_generated

from .request import Request

TRPC = "tRPC"
SIGNS = (
    rb"p(?<=grp)c|p(?<=trp)c|G(?<!\wG)rpc|TRPC|_pb2|\.New\w+Client\(|InjectQueue|Queue\.add|ueue(?<=queue)\.add|bullmq"
    rb"|\.(?:delay|apply_async|send_task|perform_(?:async|later|in|at|bulk))"
)

# A stub's class, or the function that makes one, in each language's generated code.
_STUB = re.compile(
    r"(\w+)Grpc\.new\w*Stub|(\w+)\.Stub\b|(?:\bNew|\b)(\w+?)(?:Blocking|Future|Coroutine)?(?:Stub|Client)\b"
)
_SERVICE = re.compile(r"(?!(?:Test|Http|Async|Api|API|Web|Rest)$)[A-Z]\w*")
_NOT_RPCS = re.compile(r"with[A-Z_].*|new\w*|[cC]lose|connect|clone|unwrap|expect|await|then")
_PROCEDURE = re.compile(
    r"(mutate|useMutation|mutationOptions)|query|(?:pre)?fetch|subscribe|useSubscription"
    r"|use(?:Suspense)?(?:Infinite)?Query|(?:infiniteQ|q)ueryOptions"
)
_ROOT = re.compile(r"(?i).*trpc.*|api|client|utils")
_ENQUEUES = {
    ".py": ("delay", "apply_async", "delay_on_commit", "apply_async_on_commit", "s", "si"),
    ".rb": ("perform_async", "perform_later", "perform_in", "perform_at", "perform_bulk"),
}


def request(call: Invocation, file: File) -> Request | None:
    return _job(call) or _procedure(call, file) or _rpc(call, file)


def _job(call: Invocation) -> Request | None:
    if call.name == "send_task":
        return Request(JOB, text(call.argument(0, "name")), call.name)
    if call.name in ("add", "addBulk"):
        for queue in calls_in(call, "Queue", "InjectQueue"):
            return Request(JOB, text(queue.argument(0)), f"Queue.{call.name}")
    if call.name not in _ENQUEUES.get(call.path[-3:], ()):
        return None
    named = [each for each in chain(call.owner) if not isinstance(each, Invocation)]
    if not named:
        return None
    name = ".".join(each.name for each in reversed(named))
    return Request(JOB, name, call.name, True, named[0].symbol.id if named[0].symbol else "")


def _procedure(call: Invocation, file: File) -> Request | None:
    if not (kind := _PROCEDURE.fullmatch(call.name)):
        return None
    parts = list(chain(call.owner))
    if not any("trpc" in each.lower() for each in (*file.imports, *map(name_of, parts))):
        return None
    named = takewhile(
        lambda each: type(each) is Thing and not _ROOT.fullmatch(each.name), parts[:-1]
    )
    name = ".".join(reversed([each.name for each in named]))
    return Request("POST" if kind[1] else "GET", name, TRPC) if name else None


def _rpc(call: Invocation, file: File) -> Request | None:
    service, name = described(call.argument(0)) if call.name == "call" else ("", "")
    if _SERVICE.fullmatch(service):
        return Request(RPC, f"{service}/{name}", call.name)
    if _NOT_RPCS.fullmatch(call.name) or not call.arguments + tuple(call.keywords):
        return None
    symbol = call.callee.symbol if isinstance(call.callee, Thing) else None
    if symbol and not is_generated(symbol.path) and not re.search(r"proto|\bgen", symbol.path):
        return None
    spellings = [symbol.symbol.rpartition(".")[0].rpartition(".")[2]] if symbol else []
    for each in chain(call.owner):
        spellings += (
            [qualified(each), each.annotation]
            if isinstance(each, Invocation)
            else [each.declaration]
        )
        if each.name == "new" or (isinstance(each, Invocation) and each.name == "connect"):
            spellings += map(qualified, chain(each.owner))
        if not _NOT_RPCS.fullmatch(each.name):
            break
    for found in filter(None, map(_STUB.search, spellings)):
        if _SERVICE.fullmatch(service := next(filter(None, found.groups()))):
            return Request(RPC, f"{service}/{call.name}", "gRPC stub")
    # Node loads a service at run time, and its constructor has the service's name.
    made = call.owner
    if (
        isinstance(made, Invocation)
        and call.path.endswith(SCRIPTS)
        and made.name[:1].isupper()
        and "grpc" in " ".join((*file.imports, package_of(made)))
    ):
        return Request(RPC, f"{made.name}/{call.name}", "gRPC stub")
    return None
