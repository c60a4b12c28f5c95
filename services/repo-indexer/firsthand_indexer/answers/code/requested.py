"""Endpoints in answers about code: who requests one, and the RPC that a name means."""

from collections.abc import Iterator, Sequence

from firsthand.messages.code import CodeResult, Location
from firsthand_indexer.answers.lookup.spelling import find_nodes, is_endpoint
from firsthand_indexer.model.generated import is_generated
from firsthand_indexer.model.nodes import ENDPOINT, HTTP, REQUESTS, SERVES, Link, Node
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
    found = rpcs(view, typed)
    own = [each for each in view.matches(typed) if not is_generated(each.path)] if found else ()
    serving = {link.source for each in found for link in _at(view, each.id, SERVES)}
    is_meant = len(found) == 1 and len(own) != 1 and all(each.id in serving for each in own)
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
    if node.startswith(ENDPOINT):
        return _at(view, node, REQUESTS)
    symbol = view.symbol(node) if _at(view, node, SERVES) else None
    finders = (each.indirect_uses(view) for each in view.domains if each.name == HTTP)
    return [link for find in finders if find and symbol for link in find(symbol)]


def out_of(view: View, symbol: str) -> list[Link]:
    return [link for link in _at(view, symbol, REQUESTS) if link.source == symbol]


def is_handler(view: View, typed: str) -> bool:
    has_any = view.contribution(HTTP).links
    return any(served_by(view, each.id) for each in (view.matches(typed) if has_any else ()))


def served_by(view: View, symbol: str) -> list[str]:
    return [link.target for link in _at(view, symbol, SERVES)]


def notes(view: View, endpoint: str) -> Iterator[str]:
    if handlers := dict.fromkeys(view.label(link.source) for link in _at(view, endpoint, SERVES)):
        yield f"It is served by {', '.join(handlers)}."
    yield "A request is seen only where the source states its address."


def definitions(view: View, typed: str, symbols: Sequence[Symbol]) -> list[CodeResult]:
    """With an RPC of the name: the RPC, its handlers, other definitions, and stubs last."""
    found = rpcs(view, typed)
    serving = view.symbols_of(link.source for each in found for link in _at(view, each.id, SERVES))
    others = sorted(symbols, key=lambda each: is_generated(each.path)) if found else []
    return [
        *(_rpc(view, each) for each in found),
        *map(results.definition, dict.fromkeys((*serving, *others))),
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
