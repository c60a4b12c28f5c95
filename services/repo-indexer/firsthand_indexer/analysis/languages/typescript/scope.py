"""The scopes of TypeScript, where a name keeps one type however it is assigned."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.doc_comments import comment_above, first_line
from firsthand_indexer.analysis.extract.scopes import Binding, Scope
from firsthand_indexer.analysis.extract.walk import Walk
from firsthand_indexer.analysis.facts import UNKNOWN
from firsthand_indexer.syntax.grammars import grammar_name

# The export that `module.exports = ...` and `export = ...` make: the module's whole value.
WHOLE_MODULE = "="
# The property of a type guard's result that holds the type it proves.
PROVEN = "is"

# What may stand on a definition's line before the node that it is read from.
_LEAD_IN = frozenset({b"export", b"default", b"declare", b"const", b"let", b"var"})
_LEAD_IN_BYTES = 200
_DIRECTIVES = ("eslint", "prettier", "biome", "<reference")


@dataclass(slots=True)
class Frame:
    """What the blocks of one function share."""

    this: int = UNKNOWN
    home: Draft | None = None  # The class around it.
    expected: int = UNKNOWN  # What it should return.
    returns: list[int] = field(default_factory=list)
    yields: list[int] = field(default_factory=list)


class ScriptScope(Scope):
    __slots__ = ("frame", "holder", "is_top", "open", "paths", "recent")

    def __init__(
        self, parent: ScriptScope | None, owner: Draft, frame: Frame | None = None
    ) -> None:
        super().__init__(parent, owner)
        self.frame: Frame = frame or (parent.frame if parent else Frame())
        self.is_top = False  # A module's or a namespace's, whose variables are definitions.
        # The definition that an anonymous function here belongs to, such as the variable in hand.
        self.holder: Draft = parent.holder if parent and parent.owner is owner else owner
        # Expressions that are filled in as the file is read, such as that of a bare `let x`.
        self.open: set[int] = parent.open if parent else set()
        # The last names of the paths, such as `a.b`, that some scope of the file has narrowed.
        self.paths: set[str] = parent.paths if parent else set()
        self.recent: list[str] | None = None  # The names bound since an `export` began.

    def bind_symbol(self, name: str, expression: int) -> None:
        self.names[name] = (expression, True)
        if self.recent is not None:
            self.recent.append(name)

    def block(self) -> ScriptScope:
        return ScriptScope(self, self.owner)


ScriptWalk = Walk[ScriptScope]
Handler = Callable[[ScriptWalk, Node, ScriptScope], int]


def look_up(walk: ScriptWalk, name: str, scope: ScriptScope) -> Binding:
    """A name that is not bound yet may be hoisted from further down."""
    return scope.find(name) or (walk.agenda.forward(scope, name), True)


def use(walk: ScriptWalk, node: Node, scope: ScriptScope, site: int) -> int:
    expression, is_symbol = look_up(walk, walk.text(node), scope)
    if expression > facts.OUTSIDE and (is_symbol or site in (facts.CALL_SITE, facts.TYPE_SITE)):
        walk.site(site, expression, scope.owner, node)
    elif not is_symbol and node.type != "shorthand_property_identifier":  # That is a key too.
        walk.local(node)
    return expression


def named(walk: ScriptWalk, node: Node | None, scope: ScriptScope, site: int) -> int:
    """Visit an expression or a type's name, and record its last name as a site of a kind."""
    if node is None:
        return UNKNOWN
    kind = node.type
    if kind in ("identifier", "type_identifier"):
        return use(walk, node, scope, site)
    if kind in ("member_expression", "nested_type_identifier", "nested_identifier"):
        children = node.named_children
        name = walk.text(children[-1])
        expression = walk.member(walk.visit(children[0], scope), name)
        if expression > facts.OUTSIDE:
            walk.site(site, expression, scope.owner, children[-1])
        if name in scope.paths and (narrowed := scope.find(path_of(walk, node))):
            return narrowed[0]
        return expression
    if kind == "non_null_expression":
        return walk.nested(lambda *_: named(walk, node.named_child(0), scope, site), node, scope)
    return walk.visit(node, scope)


def dotted(walk: ScriptWalk, text: str, scope: ScriptScope) -> int:
    """The expression for a dotted name, without a site."""
    first, *rest = text.split(".")
    expression = scope.frame.this if first == "this" else look_up(walk, first, scope)[0]
    for name in rest:
        first = f"{first}.{name}"
        narrowed = scope.find(first) if name in scope.paths else None
        expression = narrowed[0] if narrowed else walk.member(expression, name)
    return expression


def path_of(walk: ScriptWalk, node: Node | None) -> str:
    """`a?.b!.c` is `a.b.c`."""
    return walk.text(node).replace("?.", ".").replace("!.", ".") if node else ""


def is_typed(walk: ScriptWalk) -> bool:
    return grammar_of(walk.builder) != "javascript"


def grammar_of(builder: FactsBuilder) -> str:
    return builder.excerpt.grammar if builder.excerpt else grammar_name(builder.path)


def declare(walk: ScriptWalk, draft: Draft, scope: ScriptScope) -> int:
    """Bind a definition's name. A type, a value and a namespace may all share it."""
    own = walk.add(facts.DEFINITION, draft.key)
    earlier = scope.names.get(draft.name)
    if earlier and not earlier[1] and draft.kind in ("type", "interface"):
        scope.names[draft.name] = (walk.any_of([earlier[0], own]), False)  # Still a local value.
    else:
        scope.bind_symbol(
            draft.name, walk.any_of([earlier[0], own]) if earlier and earlier[1] else own
        )
    return own


def define(
    walk: ScriptWalk, parent: Draft, kind: str, at: Node, span: Node, name: str = ""
) -> Draft:
    """A definition, with the first line of the comment above it."""
    draft = walk.builder.define(parent, name or key_text(walk, at), kind, at, span)
    line = first_line(comment_of(walk, span.start_byte))
    draft.doc = "" if line.startswith(_DIRECTIVES) else line
    return draft


def definition_of(walk: ScriptWalk, expression: int) -> Draft | None:
    operator, key, *_ = walk.builder.expressions[expression]
    return walk.builder.drafts[key] if operator == facts.DEFINITION else None


def key_text(walk: ScriptWalk, node: Node) -> str:
    """A property's name or a module's, without the quotes that it may have."""
    text = walk.text(node)
    return text[1:-1] if node.type in ("string", "template_string") else text


def has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)


def comment_of(walk: ScriptWalk, start: int, *, past_blanks: bool = False) -> str:
    """The comment above the definition that starts at an offset."""
    source = walk.builder.source
    *above, own = source[max(0, start - _LEAD_IN_BYTES) : start].split(b"\n")
    if _LEAD_IN.issuperset(own.split()):
        start -= len(own)
        between = (b"@", b"") if past_blanks else (b"@",)  # Decorators, and perhaps empty lines.
        while above and above[-1].strip()[:1] in between:
            start -= len(above.pop()) + 1
    return comment_above(source, max(0, start))
