"""The code among a macro's arguments. No macro is expanded.

The grammar leaves the arguments as bare tokens. Most are expressions or items, and are parsed again
as such. In the rest, each chain like `a::b(c).d()` is read from the tokens.
"""

from __future__ import annotations

from functools import partial

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.headings import describe
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.syntax.trees import parse_inside

from . import bodies, marks, types
from .scope import RustScope, RustWalk

# Their arguments are text, or code for another crate.
_QUOTING = frozenset({"stringify", "quote", "quote_spanned", "parse_quote", "cfg", "concat_idents"})
_MATCHING = frozenset({"matches", "assert_matches", "debug_assert_matches"})
_NAMES = frozenset({"identifier", "self", "super", "crate", "metavariable"})
# A name after one of these is being defined, and not used.
_DEFINING = frozenset(
    {"fn", "let", "mod", "struct", "enum", "trait", "type", "const", "static", "'"}
)
# Each try parses all that is inside the brackets, so deep data would cost its size squared.
_MAX_MISPARSED = 4
_BRACKETS = frozenset({"token_tree", "token_repetition"})


def invocation(walk: RustWalk, node: Node, scope: RustScope) -> int:
    named = node.child_by_field_name("macro")
    types.path(walk, named, marks.MACRO, facts.CALL_SITE, scope)
    macro, tokens = types.head_name(walk, named), node.children[-1]
    first = tokens.children[1:3] if macro.endswith("test") and scope.members is None else []
    if [each.type for each in first] == ["identifier", ","] and scope.owner.kind != "function":
        # A project's own way to write a test, as in `cli_test!(adds_up, ...)`.
        scope = scope.inner(
            walk.builder.define(scope.keyed, walk.text(first[0]), "function", first[0], node)
        )
        scope.owner.flags |= facts.TEST | facts.SECONDARY
        describe(walk.builder, scope.owner, node, first[0])
    return _arguments(walk, tokens, scope, macro)


def _arguments(walk: RustWalk, tokens: Node, outer: RustScope, macro: str) -> int:
    if macro in _QUOTING or tokens.type != "token_tree":
        return facts.UNKNOWN
    scope = outer.inner()
    scope.is_expanded = True
    if macro in _MATCHING:
        return read_tokens(walk, tokens, scope, has_pattern=True)
    value = _group(walk, tokens, scope)
    if macro == "vec":
        return walk.built_in("Vec", walk.about(marks.ASSOCIATED, "Item", value))
    return walk.built_in("String") if macro == "format" else value if macro == "dbg" else 0


def _group(walk: RustWalk, tokens: Node, scope: RustScope) -> int:
    """What stands between one pair of brackets."""
    if not any(each.type in _NAMES or each.type in _BRACKETS for each in tokens.named_children):
        return facts.UNKNOWN
    if scope.misparsed > _MAX_MISPARSED:
        return read_tokens(walk, tokens, scope)
    root = parse_inside("rust", walk.builder.source, tokens)
    code = root.named_descendant_for_byte_range(tokens.start_byte, tokens.end_byte)
    if code is None or code.has_error or code.byte_range != tokens.byte_range or code.is_error:
        scope = scope.inner()
        scope.misparsed += 1
        return read_tokens(walk, tokens, scope)
    is_among_items = code.type == "block" and scope.owner.kind not in facts.CALLABLE_KINDS
    return walk.children(code, scope) if is_among_items else walk.visit(code, scope)


def read_tokens(
    walk: RustWalk,
    tokens: Node,
    scope: RustScope,
    *,
    is_template: bool = False,
    has_pattern: bool = False,
    call: int = facts.CALL_SITE,
) -> int:
    """A template is the right side of a `macro_rules!` rule. A pattern follows the first comma,
    and there a name before a parenthesis is not a `call` but a reference."""
    listed = [each for each in tokens.children if not each.is_extra]
    kinds = [
        "",
        *(each.children[0].type if each.type == "token_tree" else each.type for each in listed),
        "",
        "",
    ]
    value = facts.UNKNOWN
    for place, token in enumerate(listed):
        before, kind, after, later = kinds[place : place + 4]
        if token.type in _BRACKETS:
            if is_template or call != facts.CALL_SITE:
                walk.nested(partial(read_tokens, is_template=True, call=call), token, scope)
            elif before == "!" and place > 1:
                walk.nested(partial(_arguments, macro=walk.text(listed[place - 2])), token, scope)
            else:
                walk.nested(_group, token, scope)
            is_call = value and kind == "("
            value = (
                walk.special(marks.CALL, value)
                if is_call
                else walk.about(marks.ASSOCIATED, "Output", value)
            )
        elif kind in _NAMES and before not in _DEFINING:
            is_called = after == "(" or (after, later) == ("::", "<")
            site = call if is_called else facts.REFERENCE_SITE
            value = _name(walk, token, (before, after, later), value, site, scope)
        elif kind == "?":
            value = walk.about(marks.TRIED, value)
        elif kind not in (".", "::", "await"):
            value = facts.UNKNOWN
            if has_pattern and kind in (",", "if"):
                call = facts.CALL_SITE if kind == "if" else facts.REFERENCE_SITE
    return facts.UNKNOWN


def _name(
    walk: RustWalk, at: Node, around: tuple[str, str, str], value: int, site: int, scope: RustScope
) -> int:
    before, after, later = around
    if at.type == "metavariable" and walk.text(at) != "$crate":
        return facts.UNKNOWN
    if before == ".":
        read = bodies.method_of if site == facts.CALL_SITE else bodies.field_of
        return read(walk, value, at, scope)
    prefix = value if before == "::" else None
    if after == "!" and later in ("(", "[", "{"):
        return types.segment(walk, prefix, at, marks.MACRO, facts.CALL_SITE, scope)
    if prefix is None and after != "::" and (at.type == "self" or scope.find(walk.text(at))):
        return bodies.use(walk, at, scope) if scope.find(walk.text(at)) else facts.UNKNOWN
    is_upper = walk.text(at)[:1].isupper()
    if after == "::" and (later != "<" or is_upper):
        return types.segment(walk, prefix, at, marks.TYPE, facts.TYPE_SITE, scope)
    if prefix is None and not is_upper and site != facts.CALL_SITE:
        return facts.UNKNOWN  # A key, or a variable that the macro binds.
    return types.segment(walk, prefix, at, marks.ANY if is_upper else marks.VALUE, site, scope)


def derived(walk: RustWalk, listed: Node, scope: RustScope) -> None:
    """`#[derive(A, b::C)]` implements the traits of those names."""
    prefix = None
    for each in parts(listed):
        is_last = each.next_sibling is None or each.next_sibling.type != "::"
        site = facts.IMPLEMENT_SITE if is_last else facts.TYPE_SITE
        named = types.segment(walk, prefix, each, marks.TYPE, site, scope)
        prefix = None if is_last else named
