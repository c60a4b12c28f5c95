"""The statements of TypeScript, and the walk over a whole file."""

from __future__ import annotations

import re

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import FactsBuilder
from firsthand_indexer.analysis.extract.walk import Walk, parts
from firsthand_indexer.analysis.facts import UNKNOWN

from . import classes, components, modules, unions
from .assignments import assignment, open_value
from .expressions import EXPRESSIONS
from .functions import FUNCTIONS, bind, describe, expecting, targets
from .narrowing import in_case, narrowed, proofs
from .scope import (
    WHOLE_MODULE,
    Handler,
    ScriptScope,
    ScriptWalk,
    declare,
    define,
    definition_of,
    grammar_of,
    has_token,
)
from .types import TYPES

# Provided by a file that is no module, so that its top-level names are global.
SCRIPT_TAG = "script"
_MODULE_SYNTAX = re.compile(rb"^(import|export)\b|\brequire\(|\bexports\b", re.MULTILINE)
_EXITS = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})


def global_tag(name: str) -> str:
    return f"script global {name}"


def extract(builder: FactsBuilder) -> None:
    root = builder.parse(_grammar(builder))
    walk = Walk(builder, _HANDLERS)
    module = ScriptScope(None, builder.module)
    module.is_top = True
    is_component = builder.path.lower().endswith(components.EXTENSIONS)
    (components.read if is_component else Walk.children)(walk, root, module)
    walk.agenda.run()
    if not is_component and not _MODULE_SYNTAX.search(builder.source):
        builder.exports.update((name, expression) for name, (expression, _) in module.names.items())
        builder.provides += [SCRIPT_TAG, *map(global_tag, module.names)]


def _declaration(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    keyword = node.children[0].type
    for each in parts(node):
        pattern, value = each.child_by_field_name("name"), each.child_by_field_name("value")
        if pattern is None:
            walk.visit(each, scope)
        elif modules.is_require(walk, value):
            for name, part in targets(
                walk, pattern, walk.visit(value, scope), scope, facts.IMPORT_SITE
            ):
                scope.bind_symbol(walk.text(name), part)
        elif pattern.type != "identifier":
            _destructure(walk, each, pattern, scope, keyword == "const")
        elif scope.is_top or (value is not None and value.type in FUNCTIONS | {"class"}):
            _variable(walk, each, pattern, scope, keyword)
        else:
            held = open_value(walk, scope) if _is_open(each) else _initial(walk, each, scope)
            scope.names[walk.text(pattern)] = (held, False)
            walk.local(pattern)
    return UNKNOWN


def _variable(
    walk: ScriptWalk, node: Node, pattern: Node, scope: ScriptScope, keyword: str
) -> None:
    draft = define(
        walk, scope.owner, "constant" if keyword == "const" else "variable", pattern, node
    )
    declare(walk, draft, scope)
    exported = walk.builder.exports.get(WHOLE_MODULE)
    classes.initialise(walk, draft, node, node.child_by_field_name("value"), scope)
    if walk.builder.exports.get(WHOLE_MODULE) != exported:
        # After `var app = module.exports = {}`, what is added to `app` is exported.
        walk.builder.exports[WHOLE_MODULE] = walk.add(facts.DEFINITION, draft.key)
    draft.signature = f"{keyword} {draft.signature}"
    if _is_open(node):
        draft.value = open_value(walk, scope)


def _is_open(declarator: Node) -> bool:
    value = declarator.child_by_field_name("value")
    is_empty = value is None or value.type in ("null", "undefined")
    return is_empty and declarator.child_by_field_name("type") is None


def _initial(walk: ScriptWalk, declarator: Node, scope: ScriptScope) -> int:
    stated = walk.field(declarator, "type", scope)
    holder = None if stated else scope.owner
    value = expecting(walk, declarator.child_by_field_name("value"), scope, stated, holder)
    return stated if declarator.child_by_field_name("type") else value


def _destructure(
    walk: ScriptWalk, node: Node, pattern: Node, scope: ScriptScope, is_constant: bool
) -> None:
    value = _initial(walk, node, scope)
    if not scope.is_top:
        bind(walk, pattern, value, scope)
        return
    for name, part in targets(walk, pattern, value, scope, facts.REFERENCE_SITE):
        draft = define(walk, scope.owner, "constant" if is_constant else "variable", name, node)
        draft.signature, draft.value = walk.builder.statement(node.start_byte, node.end_byte), part
        declare(walk, draft, scope)


def _function(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    at = node.child_by_field_name("name")
    if at is None:
        return walk.children(node, scope)
    draft = definition_of(walk, scope.names.get(walk.text(at), (UNKNOWN,))[0])
    if draft is None or not draft.flags & facts.OVERLOADED:
        draft = define(walk, scope.owner, "function", at, node)
    declare(walk, draft, scope)
    classes.overload(walk, node, draft, scope)
    return UNKNOWN


def _namespace(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    at = node.child_by_field_name("name")
    if at is None:
        return UNKNOWN
    # `declare module "name"` keeps its quotes, so that no identifier names it.
    for name in [walk.text(at)] if at.type == "string" else walk.text(at).split("."):
        draft = define(walk, scope.owner, "namespace", at, node, name)
        describe(walk, draft, node, node)
        declare(walk, draft, scope)
        scope = ScriptScope(scope, draft)
        scope.is_top = True
    if body := node.child_by_field_name("body"):
        walk.children(body, scope)
    return UNKNOWN


def _ambient(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    if not has_token(node, "global"):
        return walk.children(node, scope)
    inner = scope.block()
    inner.is_top = True
    for body in parts(node):
        walk.children(body, inner)
    for name, (expression, _) in inner.names.items():
        walk.builder.exports.setdefault(name, expression)
        walk.builder.provides.append(global_tag(name))
    return UNKNOWN


def _block(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    return walk.children(node, scope.block())


def _if(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    test, then = node.child_by_field_name("condition"), node.child_by_field_name("consequence")
    walk.visit(test, scope)
    walk.visit(then, narrowed(walk, test, scope, holds=True))
    if otherwise := node.child_by_field_name("alternative"):
        walk.visit(otherwise, narrowed(walk, test, scope, holds=False))
    elif _exits(then):
        scope.names.update(proofs(walk, test, scope, holds=False))
    return UNKNOWN


def _switch(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    subject = node.child_by_field_name("value")
    walk.visit(subject, scope)
    scope = scope.block()
    seen: list[str] = []
    reaching: list[list[str]] = []  # The tags of each case that falls through to this one.
    for case in parts(node.child_by_field_name("body")):
        value, body = case.child_by_field_name("value"), case.children_by_field_name("body")
        walk.visit(value, scope)
        reaching.append(unions.tags_in(walk, value))
        if all(reaching):
            inner = in_case(walk, subject, [tag for each in reaching for tag in each], scope, True)
        else:
            inner = (
                in_case(walk, subject, seen, scope, False)
                if reaching == [[]] and not value
                else scope
            )
        for statement in body:
            walk.visit(statement, inner)
        if body and _exits(body[-1]):
            seen += [tag for each in reaching for tag in each]
            reaching = []
    return UNKNOWN


def _exits(statement: Node | None) -> bool:
    if statement is not None and statement.type == "statement_block":
        statement = next(reversed(parts(statement)), None)
    return statement is not None and statement.type in _EXITS


def _for_each(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    items = walk.derive(facts.ITEM, "", walk.field(node, "right", scope))
    scope = scope.block()
    is_of = walk.field_text(node, "operator") == "of"
    bind(walk, node.child_by_field_name("left"), items if is_of else facts.OUTSIDE, scope)
    return walk.field(node, "body", scope)


def _catch(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    scope = scope.block()
    bind(walk, node.child_by_field_name("parameter"), UNKNOWN, scope)
    return walk.field(node, "body", scope)


def _return(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    frame = scope.frame
    frame.returns += [
        expecting(walk, each, scope, frame.expected, scope.owner) for each in parts(node)
    ]
    return UNKNOWN


_HANDLERS: dict[str, Handler] = {
    **TYPES,
    **EXPRESSIONS,
    "import_statement": modules.import_statement,
    "import_alias": modules.import_alias,
    "export_statement": modules.export_statement,
    "interface_declaration": classes.interface,
    "type_alias_declaration": classes.alias,
    "enum_declaration": classes.enum,
    "ambient_declaration": _ambient,
    "if_statement": _if,
    "switch_statement": _switch,
    "for_in_statement": _for_each,
    "catch_clause": _catch,
    "return_statement": _return,
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), assignment),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration"), classes.class_declaration),
    **dict.fromkeys(
        ("lexical_declaration", "variable_declaration", "using_declaration"), _declaration
    ),
    **dict.fromkeys(("statement_block", "for_statement"), _block),
    **dict.fromkeys(("internal_module", "module"), _namespace),
    **dict.fromkeys(
        ("function_declaration", "generator_function_declaration", "function_signature"), _function
    ),
}


def _grammar(builder: FactsBuilder) -> str:
    """Flow's annotations are near enough to TypeScript's."""
    name = grammar_of(builder)
    return "tsx" if name == "javascript" and b"@flow" in builder.source[:1000] else name
