"""Names for the function literals that handle routes, so that each is a definition of its own."""

from tree_sitter import Node

from firsthand_indexer.analysis import facts

from .builder import Draft, FactsBuilder
from .walk import parts

_METHODS = frozenset(
    {"get", "post", "put", "patch", "delete", "head", "options", "any", "all"}
    | {"handle", "handlefunc", "mapget", "mappost", "mapput", "mappatch", "mapdelete"}
)
_LITERALS = frozenset({"func_literal", "anonymous_function", "arrow_function", "lambda_expression"})
_QUOTES = ("'", '"', "`")
_LONGEST_ROUTE = 100


def route_title(builder: FactsBuilder, method: Node | None, arguments: list[Node]) -> str:
    """`GET /orders` for `router.GET("/orders", ...)`; empty for a call that declares no route."""
    if method is None or len(arguments) < 2 or builder.text(method).lower() not in _METHODS:
        return ""
    route = builder.text(arguments[0])
    if not route.startswith(_QUOTES) or len(route) > _LONGEST_ROUTE:
        return ""
    return " ".join([builder.text(method), *route[1:-1].split()])


def define_handler(builder: FactsBuilder, title: str, argument: Node, owner: Draft) -> Draft | None:
    """A definition for the literal that an argument is, or wraps as in `auth(func() {})`."""
    node = argument
    while node.type not in _LITERALS:
        is_holder = node.type == "argument"
        inner = parts(node if is_holder else node.child_by_field_name("arguments"))
        if not inner:
            return None
        node = inner[-1]
    draft = builder.define(owner, title, "function", node, node)
    draft.signature = title
    draft.flags |= facts.LOCAL
    return draft
