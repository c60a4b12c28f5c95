"""Endpoints in answers about code: who requests one, and the RPC that a name means.

An environment variable is asked about in the same way.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from firsthand.messages.code import CodeResult, Location
from firsthand_indexer.answers.lookup.spelling import find_nodes, is_endpoint
from firsthand_indexer.model.generated import is_generated
from firsthand_indexer.model.nodes import (
    CONFIG,
    ENDPOINT,
    ENV,
    FILE,
    HTTP,
    REQUESTS,
    SERVES,
    SETS,
    Link,
    Node,
)
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.navigation import results
from firsthand_indexer.snapshot.view import View

_RPC = f"{ENDPOINT}RPC "


def named(view: View, typed: str) -> str:
    """The endpoint that is meant, if one is. An RPC's bare name counts unless other code has it."""
    typed = typed.strip()
    if is_endpoint(typed):
        # A route's inline handler is a symbol with such a name.
        is_handler = view.matches(typed) and not view.definition(HTTP, typed)
        return "" if is_handler else find_nodes(view, None, typed)[0]
    is_variable = ENV + typed in view.contribution(CONFIG).nodes_by_id and not view.matches(typed)
    if is_variable or typed.startswith(ENV):
        return find_nodes(view, None, ENV + typed.removeprefix(ENV))[0]
    found = rpcs(view, typed)
    symbols = view.matches(typed) if len(found) == 1 else []
    handlers = {link.source for each in found for link in _at(view, each.id, SERVES)}
    is_its_own = all(each.id in handlers or is_generated(each.path) for each in symbols)
    is_meant = len(found) == 1 and len(symbols) != 1 and is_its_own
    return found[0].id if is_meant else ""


def rpcs(view: View, typed: str) -> list[Node]:
    """For `GetCart`, `CartService.GetCart` or `shop.CartService/GetCart`."""
    name = typed.strip().removeprefix(ENDPOINT).removeprefix("RPC ")
    ending = "." + name.replace("/", ".").lstrip(".")
    nodes = (each for each in view.contribution(HTTP).nodes if each.id.startswith(_RPC))
    return [each for each in nodes if each.id.replace("/", ".").endswith(ending)]


def location(view: View, node: str) -> Location:
    declared = view.node(node) or Node(node)
    return Location(symbol=node, path=declared.path, line=declared.line)


def into(view: View, node: str) -> list[Link]:
    """The requests of an endpoint, or of whatever a symbol serves."""
    if node.startswith(ENV):
        return list(view.contribution(CONFIG).links_by_end.get(node, ()))
    if node.startswith(ENDPOINT):
        return _at(view, node, REQUESTS)
    symbol = view.symbol(node) if _at(view, node, SERVES) else None
    finders = (each.indirect_uses(view) for each in view.domains if each.name == HTTP)
    return [link for find in finders if find and symbol for link in find(symbol)]


def out_of(view: View, symbol: str) -> list[Link]:
    return [link for link in _at(view, symbol, REQUESTS) if link.source == symbol]


def is_handler(view: View, typed: str) -> bool:
    has_any = view.contribution(HTTP).links
    return any(serving(view, each.id) for each in (view.matches(typed) if has_any else ()))


def serving(view: View, symbol: str) -> list[Link]:
    return _at(view, symbol, SERVES)


def use(view: View, link: Link, depth: int) -> CodeResult:
    """A line that sets a variable, or any line of settings, may hold a secret, and is not shown."""
    found = results.use(view, link, depth)
    is_hidden = link.kind == SETS or link.source.startswith(FILE)
    return replace(found, source_line=f"{link.kind} {link.target}") if is_hidden else found


def notes(view: View, endpoint: str) -> Iterator[str]:
    if handlers := dict.fromkeys(view.label(link.source) for link in _at(view, endpoint, SERVES)):
        yield f"It is served by {', '.join(handlers)}."
    what = "name" if endpoint.startswith(ENV) else "address"
    yield f"A use is seen only where the source states the {what}."


def definitions(view: View, typed: str, symbols: Sequence[Symbol]) -> list[CodeResult]:
    """With an RPC of the name: the RPC, its handlers, other definitions, and stubs last."""
    found = rpcs(view, typed)
    handlers = view.symbols_of(link.source for each in found for link in _at(view, each.id, SERVES))
    others = sorted(symbols, key=lambda each: is_generated(each.path)) if found else []
    return [
        *(_rpc(view, each) for each in found),
        *map(results.definition, dict.fromkeys((*handlers, *others))),
    ]


def _rpc(view: View, node: Node) -> CodeResult:
    return CodeResult(
        symbol=node.id,
        path=node.path,
        line=node.line,
        end_line=node.line,
        domain=HTTP,
        derivation="definition",
        confidence=1.0,
        kind="rpc",
        signature=view.source_line(node.path, node.line),
    )


def _at(view: View, node: str, kind: str) -> list[Link]:
    return [
        link for link in view.contribution(HTTP).links_by_end.get(node, ()) if link.kind == kind
    ]
