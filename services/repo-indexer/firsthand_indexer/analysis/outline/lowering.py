"""What turning a syntax tree into terms has in common across languages."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from firsthand_indexer.syntax.literals import pieces, text

from .terms import Block, Call, Items, Joined, Name, Return, Term, Text

Rule = Callable[["Lowering", Node], Term]


@dataclass(frozen=True)
class Lowering:
    source: bytes
    rules: Mapping[str, Rule]
    marks: Sequence[int]
    """Sorted offsets. Only functions that hold one keep their bodies, which saves most work."""

    def term(self, node: Node | None) -> Term:
        rule = self.rules.get(node.type) if node else None
        return rule(self, node) if node and rule else None

    def field(self, node: Node, name: str) -> Term:
        return self.term(node.child_by_field_name(name))

    def terms(self, nodes: Iterable[Node]) -> tuple[Term, ...]:
        return tuple(self.term(node) for node in nodes if node.type != "comment")

    def statements(self, node: Node | None) -> tuple[Term, ...]:
        found: list[Term] = []
        for term in self.terms(node.named_children if node else ()):
            if isinstance(term, Block):
                found += term.body
            elif term and not isinstance(term, Name | Text):
                found.append(term)
        return tuple(found)

    def body(self, function: Node) -> tuple[Term, ...]:
        body = function.child_by_field_name("body")
        if body is None or not self.is_marked(body):
            return ()
        term = self.term(body)
        return term.body if isinstance(term, Block) else (Return(term),)

    def is_marked(self, node: Node) -> bool:
        return bisect_left(self.marks, node.start_byte) < bisect_left(self.marks, node.end_byte)

    def name(self, node: Node, owner: Term = None) -> Name:
        start = node.start_byte
        before = self.source[start - node.start_point.column : start]
        return Name(text(node), line_of(node), len(before.decode(errors="replace")), owner)


def line_of(node: Node) -> int:
    return node.start_point.row + 1


def children(node: Node, field: str) -> list[Node]:
    child = node.child_by_field_name(field)
    return [each for each in child.named_children if each.type != "comment"] if child else []


def block(lowering: Lowering, node: Node) -> Term:
    return Block(lowering.statements(node))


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
    if operator in ("+", "."):
        return Joined((lowering.field(node, "left"), lowering.field(node, "right")))
    # In `setting or "/api"` the default is the one side that the source states.
    return lowering.field(node, "right") if operator in ("or", "||", "??") else None


def member(owner_field: str, name_field: str) -> Rule:
    def rule(lowering: Lowering, node: Node) -> Term:
        named = node.child_by_field_name(name_field)
        owner = lowering.field(node, owner_field) or Name("", 0, 0)
        return lowering.name(named, owner) if named else None

    return rule


def call(callee_field: str) -> Rule:
    def rule(lowering: Lowering, node: Node) -> Term:
        return called(lowering.field(node, callee_field), lowering, node)

    return rule


def called(callee: Term, lowering: Lowering, node: Node) -> Call:
    """A call's line is its name's, which in a chain is not where the expression starts."""
    arguments: list[Term] = []
    keywords = {}
    for argument in children(node, "arguments"):
        if argument.type not in ("keyword_argument", "argument"):
            arguments.append(lowering.term(argument))
        elif keyword := argument.child_by_field_name("name"):
            keywords[text(keyword)] = lowering.term(argument.named_children[-1])
        else:
            arguments.append(inner(lowering, argument))
    line = callee.line if isinstance(callee, Name) else line_of(node)
    return Call(callee, tuple(arguments), keywords, line)


def each(kinds: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(kinds.split(), rule)
