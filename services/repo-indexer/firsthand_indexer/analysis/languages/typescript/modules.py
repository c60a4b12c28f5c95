"""Imports and exports, of ES modules and of CommonJS."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.facts import UNKNOWN

from .classes import initialise
from .scope import WHOLE_MODULE, ScriptScope, ScriptWalk, define, has_token, key_text


def import_statement(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    clause = next((each for each in parts(node) if each.type.startswith("import_")), None)
    source = node.child_by_field_name("source") or (clause and clause.child_by_field_name("source"))
    if source is None:
        return UNKNOWN
    module = _module(walk, source, scope)
    for each in parts(clause):
        if each.type == "namespace_import":
            scope.names[walk.text(each.named_children[-1])] = (required(walk, module), True)
        elif each.type == "identifier":
            is_required = clause is not None and clause.type == "import_require_clause"
            default = (
                required(walk, module) if is_required else walk.add(facts.MEMBER, "default", module)
            )
            walk.site(facts.IMPORT_SITE, default, scope.owner, each)
            scope.names[walk.text(each)] = (default, True)
        elif each.type == "named_imports":
            for name, member in _specifiers(walk, each, scope, module):
                scope.names[name] = (member, True)
    return UNKNOWN


def import_alias(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    name, target = parts(node)[0], parts(node)[-1]
    scope.bind_symbol(walk.text(name), walk.visit(target, scope))
    return UNKNOWN


def export_statement(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    # A namespace's members are found as its children, whether it exports them or not.
    exports = walk.builder.exports if scope.parent is None else {}
    source = node.child_by_field_name("source")
    module = _module(walk, source, scope) if source else None
    children = [each for each in parts(node) if each != source]
    if module is not None and not children:
        walk.builder.wildcards.append(module)
    is_default, is_whole = has_token(node, "default"), has_token(node, "=")
    for each in children:
        if each.type == "export_clause":
            exports.update(_specifiers(walk, each, scope, module))
        elif each.type == "namespace_export" and module is not None:
            exports[key_text(walk, each.children[-1])] = module
        elif each == node.child_by_field_name("declaration"):
            for name in _declare(walk, node, each, scope):
                exports["default" if is_default else name] = scope.names[name][0]
        elif each.type != "decorator" and (is_default or is_whole):
            exports["default" if is_default else WHOLE_MODULE] = exported_value(
                walk, node, each, scope
            )
    return UNKNOWN


def _declare(walk: ScriptWalk, statement: Node, declaration: Node, scope: ScriptScope) -> list[str]:
    """Visit a declaration, and return the names that it binds."""
    scope.recent = []
    first_new = len(walk.builder.drafts)
    walk.visit(declaration, scope)
    names, scope.recent = scope.recent, None
    for decorator in statement.children_by_field_name("decorator"):
        draft = next(
            (d for d in reversed(walk.builder.drafts.values()) if d.index == first_new), scope.owner
        )
        draft.start = min(draft.start, decorator.start_byte)
        walk.visit(decorator, ScriptScope(scope, draft))
    return names


def exported_value(walk: ScriptWalk, statement: Node, value: Node, scope: ScriptScope) -> int:
    """What `export default` or `module.exports =` exports. A nameless thing is called `default`."""
    if value.type in ("identifier", "member_expression") or is_require(walk, value):
        return walk.visit(value, scope)
    name = value.child_by_field_name("name")
    draft = define(
        walk, scope.owner, "variable", name or value, statement, "" if name else "default"
    )
    initialise(walk, draft, statement, value, scope)
    return walk.add(facts.DEFINITION, draft.key)


def _specifiers(
    walk: ScriptWalk, clause: Node, scope: ScriptScope, module: int | None
) -> list[tuple[str, int]]:
    """The `{ a, b as c }` of an import or an export: each new name, and what it stands for."""
    found = []
    for each in parts(clause):
        if name := each.child_by_field_name("name"):
            text = key_text(walk, name)
            if module is None:
                # Not yet: a type or a namespace further down may share the name.
                expression = walk.agenda.forward(scope, text)
            else:
                expression = walk.add(facts.MEMBER, text, module)
            walk.site(
                facts.REFERENCE_SITE if module is None else facts.IMPORT_SITE,
                expression,
                scope.owner,
                name,
            )
            found.append((key_text(walk, each.child_by_field_name("alias") or name), expression))
    return found


def loaded(walk: ScriptWalk, callee: Node, arguments: list[Node], scope: ScriptScope) -> int | None:
    """The value of `require("...")` or `import("...")`; None for any other call."""
    if not arguments or arguments[0].type != "string":
        return None
    if callee.type == "import":
        module = _module(walk, arguments[0], scope)
        in_type = (
            callee.parent and callee.parent.parent and callee.parent.parent.type in _TYPE_IMPORTS
        )
        is_then = in_type and walk.builder.source.startswith(b".then", arguments[0].end_byte + 1)
        return module if in_type and not is_then else walk.add(facts.BUILTIN, "Promise", module)
    if callee.type == "identifier" and walk.text(callee) == "require":
        return required(walk, _module(walk, arguments[0], scope))
    return None


_TYPE_IMPORTS = frozenset({"member_expression", "type_query"})


def is_require(walk: ScriptWalk, node: Node | None) -> bool:
    """Whether an expression is a loaded module or a member of one, so that binding it imports."""
    while node is not None and node.type in ("member_expression", "await_expression"):
        node = node.named_child(0)
    is_call = node is not None and node.type == "call_expression"
    return (
        is_call and node is not None and walk.field_text(node, "function") in ("require", "import")
    )


def required(walk: ScriptWalk, module: int) -> int:
    return walk.add(facts.UNION, "", walk.add(facts.MEMBER, WHOLE_MODULE, module), module)


def _module(walk: ScriptWalk, source: Node, scope: ScriptScope) -> int:
    module = walk.add(facts.MODULE, key_text(walk, source))
    walk.site(facts.IMPORT_SITE, module, scope.owner, source)
    return module
