"""C's declarations: the type and the reach of each definition, and those that the query lacks."""

from __future__ import annotations

import re

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.headings import describe
from firsthand_indexer.analysis.extract.scopes import Scope
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.syntax import trees
from firsthand_indexer.syntax.repairs import TRAILING_MACRO

from . import bodies, marks
from .bodies import CWalk
from .definitions import Definitions

_NAMES = ("identifier", "field_identifier", "type_identifier", "primitive_type")
_TAGGED = ("struct_specifier", "union_specifier", "enum_specifier")
_DIRECTIVES = ("preproc_def", "preproc_function_def", "preproc_include")
_STATEMENT_OR_NOT = ("compound_statement", "if_statement", "declaration", "field_declaration")
_STATIC = re.compile(rb"\bstatic\b")
# The heading of a body that a macro begins, as `TEST(sums, adds)` does.
_MACRO_HEADING = re.compile(
    rb"^[ \t]*(\w+)[ \t]*\(\s*(\w+)(?:,\s*(\w+))?[^(){};]*\)\s*\Z", re.MULTILINE
)
_TEST_MACRO = re.compile(rb"(?:\w+_)?(?:TEST|Test)(?:_\w+)?|CTEST2?")
_LONGEST_HEADING = 200
_ATTRIBUTE = re.compile(rb"^\w[\w \t*]*[ \t*](\w+\(\d+, *\d+\))(?=\s+\w+\()", re.MULTILINE)
_INCLUDED = re.compile(rb'"[^"\n]+(?=")|<[^>\n]+(?=>)')
_MACRO = re.compile(rb"(?P<name>[A-Za-z_]\w*)(?P<listed>\([^)]*\))?")


def extract(builder: FactsBuilder) -> None:
    """The uses may be read from a second tree. Fingerprints keep to the first, and its source."""
    written = builder.source
    root = Definitions(builder).read()
    first, builder.source = builder.source, _with_statements(builder.source, written, root)
    walk = CWalk(builder, _HANDLERS)
    if (second := _without_attributes(walk)) != first:
        root = trees.parse("c", second)
    _directives(walk, root)
    if builder.path.endswith(".h"):
        for offset, name in walk.prototypes.items():
            walk.declare(name.decode(), offset)
    walk.children(root, Scope(None, builder.module))
    walk.agenda.run()
    walk.finish()
    builder.source = first


def _with_statements(blanked: bytes, written: bytes, root: Node) -> bytes:
    """Puts back what was taken for an annotation and is a statement, as in `if (a) FAIL_IF(b);`."""
    source = bytearray(blanked)
    for match in TRAILING_MACRO.finditer(written) if blanked != written else ():
        node = root.descendant_for_byte_range(match.start(), match.start() + 1)
        while node and node.type not in _STATEMENT_OR_NOT:
            node = node.parent
        if node and node.type.endswith("statement"):
            source[match.start() : match.end()] = match[0]
    return bytes(source)


def _without_attributes(walk: CWalk) -> bytes:
    """The source without macros like `printflike(1, 2)`."""
    source = bytearray(walk.builder.source)
    for match in _ATTRIBUTE.finditer(walk.builder.source):
        source[match.start(1) : match.end(1)] = b" " * len(match[1])
        _set_aside(walk, match.start(1))
    return bytes(source)


def _set_aside(walk: CWalk, at: int) -> None:
    """A word that was mistaken for a function's name stays defined for the anchors that name it."""
    if mistaken := walk.defined.pop(at, None):
        mistaken.at, mistaken.flags = mistaken.end - 1, facts.LOCAL


def _define(walk: CWalk, at: Node, kind: str, span: Node, parent: Draft, name: str = "") -> Draft:
    """The definition that the query found at a name, or else a new one."""
    draft = walk.defined.get(at.start_byte)
    if draft is None:
        draft = walk.builder.define(parent, name or walk.text(at), kind, at, span)
        draft.flags |= facts.SECONDARY
        describe(walk.builder, draft, span, at)
    return draft


def _publish(walk: CWalk, tag: str, draft: Draft, reach: str) -> None:
    draft.flags |= marks.OPTIONAL * walk.is_optional(draft.at)
    walk.offer(tag, walk.add(facts.LABELLED, reach, walk.add(facts.DEFINITION, draft.key)))


def _is_at_top(scope: Scope) -> bool:
    return scope.parent is None


def _directives(walk: CWalk, root: Node) -> None:
    builder = walk.builder
    for line in walk.directives.found:
        start, end = line.span("rest")
        if line["word"] == b"include" and (path := _INCLUDED.match(line["rest"])):
            included = walk.add(facts.MODULE, path[0].decode(errors="replace"))
            builder.wildcards.append(included)
            builder.site_at(facts.IMPORT_SITE, included, builder.module, start + 1)
        elif line["word"] == b"define" and (macro := _MACRO.match(builder.source, start, end)):
            _macro(walk, macro, root, line.span())


def _macro(walk: CWalk, macro: re.Match[bytes], root: Node, span: tuple[int, int]) -> None:
    builder, body = walk.builder, macro.string[macro.end() : span[1]].strip()
    draft = walk.defined.get(macro.start())
    walk.read.add(macro.start())
    if draft is None and (body or macro["listed"]):
        kind = "function" if macro["listed"] else "constant"
        draft = builder.define(builder.module, macro["name"].decode(), kind, root, root)
        draft.at, (draft.start, draft.end) = macro.start(), span
        draft.signature, draft.flags = builder.signature(span[0], macro.end()), facts.SECONDARY
    if draft is None:
        return
    _publish(walk, marks.ordinary(draft.name), draft, marks.MACRO)
    walk.macros.add(draft.name)
    if not macro["listed"] and (other := body.decode(errors="replace")).isidentifier():
        draft.value = walk.free(marks.ordinary(other), macro.end())
    parameters = set(re.findall(r"\w+", (macro["listed"] or b"").decode(errors="replace")))
    bodies.macro_body(walk, macro.end(), span[1], parameters, draft)


def _type_name(walk: CWalk, node: Node, scope: Scope) -> int:
    named = bodies.name(walk, node, scope)
    return walk.special(marks.VALUE_OF, named) if named else named


def _tagged(walk: CWalk, node: Node, outer: Scope) -> int:
    """A value of a struct is a RECORD of its fields."""
    at, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if body is None:
        named = walk.free(marks.tagged(walk.text(at)), at.start_byte) if at else facts.UNKNOWN
        walk.site(facts.TYPE_SITE, named, outer.owner, at or node)
        return walk.special(marks.VALUE_OF, named)
    # In `typedef struct a {...} a;` the typedef is the definition.
    draft = walk.defined.get(at.start_byte, outer.owner) if at else outer.owner
    scope = Scope(outer, draft)
    if node.type == "enum_specifier":
        value = walk.plain(body, scope)
    else:
        value = walk.add(facts.RECORD, "", *_fields(walk, body, scope))
    if at and draft.name == walk.text(at):
        draft.value = value
        _publish(walk, marks.tagged(draft.name), draft, marks.INCLUDED)
    return value


def _fields(walk: CWalk, body: Node, scope: Scope) -> list[int]:
    found, waiting = [], parts(body)[::-1]
    while waiting:
        node = waiting.pop()
        if node.type.startswith(("preproc_if", "preproc_el")):
            waiting += parts(node)[::-1]
        elif node.type != "field_declaration":
            walk.visit(node, scope)
        else:
            stated, declared = _declared(walk, node, scope)
            found += [] if declared else [stated]  # The fields of an unnamed member are its own.
            for at, value, _ in declared:
                draft = _define(walk, at, "attribute", node, scope.owner)
                draft.value = value
                reference = walk.add(facts.DEFINITION, draft.key)
                found.append(walk.add(facts.LABELLED, draft.name, reference))
    return found


def _enumerator(walk: CWalk, node: Node, scope: Scope) -> int:
    if draft := walk.defined.get(node.start_byte):
        _publish(walk, marks.ordinary(draft.name), draft, marks.INCLUDED)
    return walk.field(node, "value", scope)


def _unwound(declarator: Node) -> tuple[Node | None, list[Node]]:
    """A declarator's name, and the declarators around it, innermost first."""
    node: Node | None = declarator
    around = []
    while node and node.type not in _NAMES:
        around.append(node)
        inner = node.child_by_field_name("declarator")
        is_wrapper = node.type in ("parenthesized_declarator", "attributed_declarator")
        options = (each for each in parts(node) if each.type in _NAMES or "declarator" in each.type)
        node = inner or (next(options, None) if is_wrapper else None)
    return (node if node and not node.is_missing else None), around[::-1]


def _declared(
    walk: CWalk, node: Node, outer: Scope
) -> tuple[int, list[tuple[Node, int, list[Node]]]]:
    """A declaration's type, and each name with its value and declarators. Records their sites."""
    declarators = node.children_by_field_name("declarator")
    unwound = [_unwound(each) for each in declarators]
    first = unwound[0][0] if unwound else None
    owner = walk.defined.get(first.start_byte) if first else None
    scope = Scope(outer, owner) if owner else outer
    type_node, stated = node.child_by_field_name("type"), facts.UNKNOWN
    for each in node.named_children:
        if each == type_node:
            stated = walk.visit(each, scope)
        elif each not in declarators and each.type != "compound_statement":
            walk.visit(each, scope)
    found = []
    for at, around in unwound:
        value = stated
        for layer in reversed(around):
            if layer.type.endswith("function_declarator"):
                value = walk.add(facts.FUNCTION, "", value)
            if node.type != "function_definition" or layer != _own_signature(around):
                _layer(walk, layer, Scope(scope, scope.owner))
        found += [(at, value, around)] if at else []
    return stated, found


def _layer(walk: CWalk, declarator: Node, scope: Scope) -> None:
    """What a declarator has besides the one inside it: parameters, or an array's size."""
    if declarator.type not in ("init_declarator", "parenthesized_declarator"):
        inner = declarator.child_by_field_name("declarator")
        for each in declarator.named_children:
            if each != inner:
                walk.visit(each, scope)


def _own_signature(around: list[Node]) -> Node | None:
    """The declarator that makes a name a function, and not a pointer to one."""
    nearest = next((each for each in around if each.type != "parenthesized_declarator"), None)
    return nearest if nearest and nearest.type == "function_declarator" else None


def _reach(walk: CWalk, node: Node, at: Node) -> str:
    is_static = _STATIC.search(walk.builder.source, node.start_byte, at.start_byte)
    return marks.INCLUDED if is_static else marks.LINKED


def _declaration(walk: CWalk, node: Node, scope: Scope) -> int:
    is_extern = any(each.text == b"extern" for each in node.children if "storage" in each.type)
    for at, value, around in _declared(walk, node, scope)[1]:
        name, inner = walk.text(at), scope
        if node.type == "declaration" and (is_extern or _own_signature(around)):
            # In a function, a macro may have misled the grammar, and this is a call.
            is_call = not _is_at_top(scope) and (
                node.has_error or node.children[0].type == "type_identifier"
            )
            (bodies.name if is_call else bodies.prototype)(walk, at, scope)
        elif at.start_byte in walk.read:
            continue
        elif _is_at_top(scope) and node.type == "declaration":
            draft = _define(walk, at, "variable", node, scope.owner)
            draft.value, inner = value, Scope(scope, draft)
            _publish(walk, marks.ordinary(name), draft, _reach(walk, node, at))
        else:
            scope.names[name] = (value, False)
            walk.local(at)
        if around and around[-1].type == "init_declarator":
            bodies.initializer(walk, around[-1].child_by_field_name("value"), value, inner)
    return facts.UNKNOWN


def _typedef(walk: CWalk, node: Node, scope: Scope) -> int:
    for at, value, _ in _declared(walk, node, scope)[1]:
        draft = _define(walk, at, "type", node, scope.owner)
        draft.value = value
        _publish(walk, marks.ordinary(draft.name), draft, marks.INCLUDED)
    return facts.UNKNOWN


def _function(walk: CWalk, node: Node, outer: Scope) -> int:
    body, declarator = node.child_by_field_name("body"), node.child_by_field_name("declarator")
    at, around = _unwound(declarator) if declarator else (None, [])
    signature = _own_signature(around)
    is_nested = outer.owner.kind == "function" and not (at and at.start_point.column == 0)
    if at and node.start_point.column and walk.text(at) in walk.macros:
        _set_aside(walk, at.start_byte)  # A use of the file's own macro, as in `CASE(add): {`.
        return walk.children(node, outer)
    if body and signature is None and not is_nested:
        walk.field(node, "type", outer)
        return _block(walk, body, outer)  # Under a macro's heading, as in `TEST(adds) {`.
    if at is None or signature is None or body is None or (is_nested and node.start_point.column):
        return walk.children(node, outer)  # A macro that begins a block, such as a loop.
    at = _true_name(walk, at, signature)
    draft = walk.defined[at.start_byte] = _define(walk, at, "function", node, walk.builder.module)
    draft.value = _declared(walk, node, Scope(outer, draft))[1][0][1]
    _publish(walk, marks.ordinary(draft.name), draft, _reach(walk, node, at))
    if draft.name.startswith("test") and facts.is_test_path(walk.builder.path):
        draft.flags |= facts.TEST
    scope = Scope(outer, draft)
    _layer(walk, signature, scope)
    return walk.children(body, scope)


def _true_name(walk: CWalk, at: Node, signature: Node) -> Node:
    """In `API size_t count(...)` the grammar takes the type for the name."""
    before = signature.children[1] if len(signature.children) > 2 else signature
    if not before.is_error or not before.children or before.children[-1].type != "identifier":
        return at
    _set_aside(walk, at.start_byte)
    walk.read.add(before.children[-1].start_byte)
    return before.children[-1]


def _block(walk: CWalk, node: Node, outer: Scope) -> int:
    owner = outer.owner
    if _is_at_top(outer):
        start = max(0, node.start_byte - _LONGEST_HEADING)
        heading = _MACRO_HEADING.search(walk.builder.source, start, node.start_byte)
        if heading and _TEST_MACRO.fullmatch(heading[1]):
            name = b"_".join(filter(None, heading.groups()[1:])).decode()
            owner = _define(walk, node, "function", node, owner, name)
            owner.at, owner.start = heading.start(2), heading.start(1)
            owner.signature = walk.builder.signature(owner.start, node.start_byte)
            owner.flags |= facts.TEST
    return walk.children(node, Scope(outer, owner))


_HANDLERS = {
    **bodies.HANDLERS,
    **dict.fromkeys(_TAGGED, _tagged),
    **dict.fromkeys(_DIRECTIVES, lambda walk, node, scope: facts.UNKNOWN),
    **dict.fromkeys(("declaration", "parameter_declaration"), _declaration),
    "primitive_type": lambda walk, node, scope: facts.OUTSIDE,
    "type_identifier": _type_name,
    "type_descriptor": lambda walk, node, scope: _declared(walk, node, scope)[0],
    "enumerator": _enumerator,
    "type_definition": _typedef,
    "function_definition": _function,
    "compound_statement": _block,
}
