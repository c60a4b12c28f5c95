"""gRPC. Each RPC of a `.proto` file is an endpoint `RPC /package.Service/Method`."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from firsthand_indexer.domains.http import handlers, paths
from firsthand_indexer.domains.http.shapes import builders
from firsthand_indexer.domains.http.shapes.declarations import (
    RPC,
    SCRIPTS,
    Framework,
    Route,
    Trace,
)
from firsthand_indexer.domains.http.tracing.values import (
    Invocation,
    Thing,
    Value,
    chain,
    name_of,
    qualified,
    text,
)
from firsthand_indexer.model.generated import is_generated
from firsthand_indexer.snapshot.view import View

_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*.*?\*/', re.DOTALL)
_DECLARED = re.compile(r"\b(?:package\s+([\w.]+)\s*;|service\s+(\w+)\s*\{|rpc\s+(\w+)\s*\()")
# What each language's generator calls the base of a service's implementations.
_BASES = (
    "{0}Servicer|{0}(?:Coroutine)?ImplBase|{0}Base|(?:Unimplemented|Unsafe){0}(?:Server|Handler)"
    r"|{0}\.(?:Async)?Service|{0}Grpc\.AsyncService|\w+_server\.{0}"
)
# And the functions that are handed an implementation, with its position.
_REGISTERS = {"Register{}Server": 1, "add_{}Servicer_to_server": 0, "{}Server.new": 0}
# Services of one name in several packages, with nothing to say which is implemented.
SHARED_SERVICE = 0.6


class _Service(NamedTuple):
    package: str
    name: str
    rpcs: list[Thing]


def _services(protos: Mapping[str, str]) -> list[_Service]:
    """Of a file that is copied to each of its users, the copy nearest to the top."""
    found: dict[tuple[str, str], _Service] = {}
    for path in sorted(protos, key=lambda path: (path.count("/"), path)):
        source = _COMMENT.sub(lambda each: "\n" * each[0].count("\n"), protos[path])
        package, service = "", None
        for each in _DECLARED.finditer(source):
            package = each[1] or package
            if each[2]:
                service = found.setdefault((package, each[2]), _Service(package, each[2], []))
            elif each[3] and service and each[3] not in map(name_of, service.rpcs):
                service.rpcs.append(Thing(each[3], path, source.count("\n", 0, each.start()) + 1))
    return list(found.values())


def _signs(protos: Mapping[str, str]) -> bytes:
    return "|".join(sorted({each.name for each in _services(protos)})).encode()


def _read(trace: Trace) -> Iterator[Route]:
    services = _services(trace.texts)
    for service in services:
        rivals = [each for each in services if each.name == service.name and each is not service]
        served = [
            each for each in _implementations(service.name, trace) if not is_generated(each[1].path)
        ]
        for rpc in service.rpcs:
            pattern = f"/{service.package}.{service.name}/{rpc.name}".replace("/.", "/")
            yield Route(None, RPC, pattern, None, rpc)
            for name, handler in served:
                if paths.rpc_key(name) == paths.rpc_key(rpc.name):
                    for chosen in _chosen(handler, service, rivals, trace):
                        yield Route(None, RPC, pattern, chosen, rpc)


def _chosen(
    handler: Thing, service: _Service, rivals: list[_Service], trace: Trace
) -> Iterator[Thing]:
    """Versions of a service are told apart by what the handler's file imports."""
    file = trace.files.get(handler.path)
    words = set(re.findall(r"\w+", " ".join([handler.path, *(file.imports if file else ())])))
    named = [each for each in (service, *rivals) if each.package.rpartition(".")[2] in words]
    if not rivals or named == [service]:
        yield handler
    elif (not named or service in named) and (found := handlers.resolve(handler, trace.view)):
        yield handlers.thing(found.symbol, SHARED_SERVICE)


def _implementations(service: str, trace: Trace) -> Iterator[tuple[str, Thing]]:
    """Each function that may answer one of a service's RPCs, under the name that says which."""
    base = re.compile(rf"(?:\w*\.)?(?:{_BASES.format(service)})")
    for each in trace.types:
        names = [qualified(b) for b in each.bases if isinstance(b, Thing)]
        if any(map(base.fullmatch, names)) or ("impl" in each.modifiers and f".{service}" in names):
            own = _methods(each, trace.view)
            yield from (
                own | {method.name: method for method in each.methods if method.name not in own}
            ).items()
    registers = {name.format(service): position for name, position in _REGISTERS.items()}
    for call in trace.calls:
        position = registers.get(call.name, registers.get(qualified(call)))
        first = call.argument(0)
        if position is not None:
            yield from _methods(call.argument(position), trace.view).items()
        elif call.name == "addService" and {service, f"{service}Service"} & set(
            map(name_of, chain(first))
        ):
            given = call.argument(1)
            members = given if isinstance(given, dict) else _methods(given, trace.view)
            yield from ((name, each) for name, each in members.items() if isinstance(each, Thing))
        elif call.name.startswith("Grpc") and first == service and call.decorated:
            yield text(call.argument(1)) or call.decorated.name, call.decorated
        elif (rpc := described(call.owner))[0] == service and isinstance(first, Thing):
            # `Orders.list.to(handler)`
            yield from [(rpc[1], first)] if builders.is_function(first, trace.view) else ()


def described(value: Value) -> tuple[str, str]:
    """The service and the RPC that an object describes, as `Orders.list` does; else empty names."""
    if isinstance(value, Invocation):
        return text(value.option("service")).rpartition(".")[2], text(value.option("name"))
    return (name_of(value.owner), value.name) if isinstance(value, Thing) else ("", "")


def _methods(value: Value, view: View) -> dict[str, Thing]:
    if isinstance(value, Invocation):
        value = value.argument(0) if value.name == "new" and not value.owner else value.callee
    found = handlers.resolve(value, view)
    own = handlers.methods(found.symbol, view) if found else {}
    return {name: each for name, each in own.items() if not is_generated(each.path)}


FRAMEWORK = Framework(
    "gRPC",
    (".py", ".go", ".java", ".kt", ".cs", ".rb", ".rs", *SCRIPTS),
    _signs,
    marks=rb"addService\(|Servicer_to_server\(|Register\w+Server\(|Server::new\(|\.to\(",
    read=_read,
    configs=r"\.proto$",
)
