"""What turning a syntax tree into terms has in common across languages."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from tree_sitter import Node

from firsthand_indexer.syntax.literals import pieces, text

from .terms import (
    Assign,
    Block,
    Call,
    Class,
    Either,
    Function,
    Items,
    Joined,
    Name,
    Return,
    Term,
    Text,
)

Rule = Callable[["Lowering", Node], Term]

_ARGUMENTS = ("keyword_argument", "argument", "attribute_argument", "element_value_pair")


@dataclass(frozen=True)
class Lowering:
    source: bytes
    rules: Mapping[str, Rule]
    marks: Sequence[int] | None
    """Sorted offsets. Only functions that hold one keep their bodies; without a list, all do."""

    def term(self, node: Node | None) -> Term:
        """A node that has no rule gives the statements inside it, so that no call is lost."""
        return self.rules.get(node.type, block)(self, node) if node else None

    def field(self, node: Node, name: str) -> Term:
        return self.term(node.child_by_field_name(name))

    def terms(self, nodes: Iterable[Node]) -> tuple[Term, ...]:
        return tuple(self.term(node) for node in nodes if not node.is_extra or node.is_error)

    def statements(self, node: Node | None) -> tuple[Term, ...]:
        return flattened(self.terms(node.named_children if node else ()))

    def members(self, node: Node | None, decorator: str) -> tuple[Term, ...]:
        """Statements, in a grammar where a decorator stands beside what it decorates."""
        found: list[Term] = []
        waiting: list[Term] = []
        for child in node.named_children if node else ():
            if child.type == decorator:
                waiting.append(self.term(child))
            elif not child.is_extra:
                found.append(decorated(self.term(child), waiting))
                waiting = []
        return flattened(found)

    def body(self, function: Node, body: Node | None = None) -> tuple[Term, ...]:
        body = body or function.child_by_field_name("body")
        if body is None or not self.is_marked(function):
            return ()
        term = self.term(body)
        return term.body if isinstance(term, Block) else (Return(term),)

    def is_marked(self, node: Node) -> bool:
        if self.marks is None:
            return True
        return bisect_left(self.marks, node.start_byte) < bisect_left(self.marks, node.end_byte)

    def name(self, node: Node, owner: Term = None) -> Name:
        start = node.start_byte
        before = self.source[start - node.start_point.column : start]
        return Name(self.written(node), line_of(node), len(before.decode(errors="replace")), owner)

    def written(self, node: Node | None) -> str:
        """A name as the source has it. A repair may have given the tree another."""
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""


def line_of(node: Node) -> int:
    return node.start_point.row + 1


def children(node: Node, field: str) -> list[Node]:
    child = node.child_by_field_name(field)
    return [each for each in child.named_children if not each.is_extra] if child else []


def of_type(node: Node | None, *kinds: str) -> list[Node]:
    return [each for each in node.named_children if each.type in kinds] if node else []


def flattened(terms: Iterable[Term]) -> tuple[Term, ...]:
    found: list[Term] = []
    for term in terms:
        while isinstance(term, Name):
            term = term.owner
        if isinstance(term, Block):
            found += term.body
        elif term and not isinstance(term, Text):
            found.append(term)
    return tuple(found)


def decorated(term: Term, decorators: Iterable[Term]) -> Term:
    if isinstance(term, Function | Class | Assign) and (added := tuple(decorators)):
        return replace(term, decorators=(*added, *term.decorators))
    return term


def block(lowering: Lowering, node: Node) -> Term:
    return Block(lowering.statements(node))


def nothing(_lowering: Lowering, _node: Node) -> Term:
    return None


def last(lowering: Lowering, node: Node) -> Term:
    return next(reversed(lowering.terms(node.named_children)), None)


def generic(lowering: Lowering, node: Node) -> Term:
    """`Name<A, B>`."""
    named = inner(lowering, node)
    return with_types(named, node.named_children[-1])


def with_types(term: Term, arguments: Node | None) -> Term:
    if isinstance(term, Name) and arguments:
        return replace(term, types=tuple(map(text, arguments.named_children)))
    return term


def conditional(lowering: Lowering, node: Node) -> Term:
    return Either(lowering.field(node, "consequence"), lowering.field(node, "alternative"))


def assignment(lowering: Lowering, node: Node) -> Term:
    target, value = lowering.field(node, "left"), lowering.field(node, "right")
    return assigned(node, target, value) if isinstance(target, Name) else value


def assigned(node: Node, target: Name, value: Term, annotation: str = "") -> Assign:
    operator = text(node.child_by_field_name("operator"))
    if operator in ("+=", ".="):
        value = Joined((target, value))
    elif operator not in ("", "=", ":=", "||=", "??="):
        # After `path /= "a"` the path is not "a", and is not known.
        value = Block(flattened((value,)))
    return Assign(target, value, annotation)


def name(lowering: Lowering, node: Node) -> Term:
    return lowering.name(node)


def inner(lowering: Lowering, node: Node) -> Term:
    """For brackets, `await`, casts and the like, which do not change a value."""
    return next(iter(lowering.terms(node.named_children)), None)


def items(lowering: Lowering, node: Node) -> Term:
    return Items(lowering.terms(node.named_children))


def literal(_lowering: Lowering, node: Node) -> Term:
    return Text(text(node).lower())


def returned(lowering: Lowering, node: Node) -> Term:
    return Return(inner(lowering, node))


def string(lowering: Lowering, node: Node) -> Term:
    found = list(pieces(node))
    if all(isinstance(piece, str) for piece in found):
        return Text("".join(map(str, found)))
    parts = (Text(each) if isinstance(each, str) else lowering.term(each) for each in found)
    return Joined(tuple(parts))


def binary(lowering: Lowering, node: Node) -> Term:
    operator = text(node.child_by_field_name("operator"))
    sides = lowering.field(node, "left"), lowering.field(node, "right")
    if operator in ("+", "."):
        return Joined(sides)
    return Either(*sides) if operator in ("or", "||", "??") else Block(flattened(sides))


def member(owner_field: str, name_field: str) -> Rule:
    def rule(lowering: Lowering, node: Node) -> Term:
        named = node.child_by_field_name(name_field)
        owner = lowering.field(node, owner_field) or Name("", 0, 0)
        if named and named.type == "generic_name":
            return with_types(lowering.name(named.children[0], owner), named.children[-1])
        return lowering.name(named, owner) if named else None

    return rule


def call(callee_field: str) -> Rule:
    def rule(lowering: Lowering, node: Node) -> Term:
        return called(lowering.field(node, callee_field), lowering, node)

    return rule


def called(callee: Term, lowering: Lowering, node: Node, given: list[Node] | None = None) -> Call:
    """A call's line is its name's, which in a chain is not where the expression starts."""
    arguments: list[Term] = []
    keywords = {}
    for argument in children(node, "arguments") if given is None else given:
        if argument.is_extra:
            continue
        if argument.type not in _ARGUMENTS:
            arguments.append(lowering.term(argument))
        elif keyword := argument.child_by_field_name("name") or argument.child_by_field_name("key"):
            keywords[text(keyword)] = lowering.term(argument.named_children[-1])
        else:
            arguments.append(inner(lowering, argument))
    line = callee.line if isinstance(callee, Name) else line_of(node)
    return Call(callee, tuple(arguments), keywords, line)


def rules_for(kinds: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(kinds.split(), rule)
