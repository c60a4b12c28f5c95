"""Python's statements, and the walk over a whole file."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import FactsBuilder
from firsthand_indexer.analysis.extract.walk import Walk, parts
from firsthand_indexer.analysis.facts import UNKNOWN

from . import fixtures, imports
from .annotations import annotation, is_alias, type_parameters
from .bindings import assign, element
from .definitions import definition, docstring
from .expressions import EXPRESSIONS, Handler, instance_of, narrowing
from .scope import Branch, Outcome, PythonScope, PythonWalk, join, last_name, narrow

_EXITS = frozenset({"return_statement", "raise_statement", "continue_statement", "break_statement"})


def extract(builder: FactsBuilder) -> None:
    root = builder.parse("python")
    walk = Walk(builder, _HANDLERS)
    module = PythonScope(None, builder.module, is_local=False)
    builder.module.doc = docstring(walk, root.named_child(0) if root.named_child_count else None)
    walk.children(root, module)
    walk.agenda.run()
    builder.exports.update((name, expression) for name, (expression, _) in module.names.items())
    builder.wildcards.reverse()  # The last star import wins.
    if not builder.excerpt:  # No import finds a notebook or a script.
        builder.provides.append(imports.top_level_tag(builder.path))


def _block(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    visit = walk.visit
    for statement in node.named_children:
        if statement.type == "expression_statement":  # The commonest, and only a wrapper.
            for each in statement.named_children:
                visit(each, scope)
        else:
            visit(statement, scope)
    return UNKNOWN


def _assignment(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    stated = node.child_by_field_name("type")
    if scope.is_local or left is None or left.type != "identifier":
        value = walk.visit(right, scope)
        draft = assign(walk, left, value, scope, annotation(walk, stated, scope))
    elif right and (
        last_name(walk, stated) == "TypeAlias" or (not stated and is_alias(walk, right))
    ):
        value = annotation(walk, right, scope)
        if draft := assign(walk, left, value, scope):
            draft.kind = "type"
            draft.type_parameters = _variables_in(walk, value)
    else:
        value = walk.visit(right, scope)
        draft = assign(walk, left, value, scope, annotation(walk, stated, scope))
        if scope.parent is None and right:
            imports.read_all(walk, walk.text(left), right, scope)
            fixtures.read_plugins(walk, walk.text(left), right)
    if draft:
        draft.start, draft.end = node.start_byte, node.end_byte
        draft.signature = walk.builder.statement(draft.start, draft.end)
    return value


def _variables_in(walk: PythonWalk, value: int) -> list[int]:
    """The bare names in an alias, in order: those that are type variables are its parameters."""
    found, pending = [], [value]
    while pending:
        index = pending.pop()
        operator, _, *operands = walk.builder.expressions[index]
        if operator == facts.INSTANCE and len(operands) == 1:
            found.append(index)
        else:
            pending += reversed(operands[1:] if operator == facts.INSTANCE else operands)
    return list(dict.fromkeys(found))


def _augmented_assignment(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    if scope.parent is None and walk.field_text(node, "left") == "__all__":
        walk.builder.exports.pop(imports.RESTRICTED, None)
    return walk.children(node, scope)


def _type_alias(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    left = node.named_children[0].named_children[0]
    at, *generic = parts(left) if left.type == "generic_type" else [left]
    if at.type != "identifier":  # The grammar takes `type(x).y = z` for an alias too.
        return walk.children(node, scope)
    draft = walk.builder.define(scope.owner, walk.text(at), "type", at, node)
    draft.signature = walk.builder.signature(node.start_byte, node.end_byte)
    scope.bind(draft.name, (walk.add(facts.DEFINITION, draft.key), True))
    inner = PythonScope(scope, draft)
    draft.type_parameters = type_parameters(walk, generic[0] if generic else None, inner)
    draft.value = annotation(walk, node.child_by_field_name("right"), inner)
    return UNKNOWN


def _return(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    scope.returns += [walk.visit(each, scope) for each in node.named_children]
    return UNKNOWN


def _branch(
    walk: PythonWalk, block: Node | None, scope: PythonScope, narrowed: dict[str, int] | None = None
) -> Outcome:
    branch = Branch(scope, narrowed)
    walk.visit(block, scope)
    return branch.leave(exits=_exits(block))


def _exits(block: Node | None) -> bool:
    count = block.named_child_count if block else 0
    last = block.named_child(count - 1) if block and count else None
    return last is not None and last.type in _EXITS


def _if(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    outcomes: list[Outcome] = []
    refuted: dict[str, int] = {}  # What holds because every test so far failed.
    for clause in [node, *node.children_by_field_name("alternative")]:
        if clause.type == "else_clause":
            outcomes.append(_branch(walk, clause.child_by_field_name("body"), scope, refuted))
            break
        test = clause.child_by_field_name("condition")
        walk.visit(test, scope)
        narrowed = refuted | narrowing(walk, test, scope)
        refuted |= narrowing(walk, test, scope, holds=False)
        outcomes.append(_branch(walk, clause.child_by_field_name("consequence"), scope, narrowed))
    else:
        # After `if not isinstance(x, A): raise ...` or `...: x = A()`, it is an A either way.
        settled = {
            name: expression
            for name, expression in refuted.items()
            if all(outcome is None or name in outcome for outcome in outcomes)
        }
        narrow(scope, settled)
        outcomes.append({})
    join(walk, scope, outcomes)
    return UNKNOWN


def _assert(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    walk.children(node, scope)
    narrow(scope, narrowing(walk, node.named_child(0), scope))
    return UNKNOWN


def _for(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    iterable = walk.field(node, "right", scope)
    if node.children[0].type == "async":
        items = walk.call_method(walk.call_method(iterable, "__aiter__"), "__anext__")
    else:
        items = element(walk, iterable)
    assign(walk, node.child_by_field_name("left"), items, scope)
    branch = Branch(scope)
    walk.field(node, "body", scope)
    join(walk, scope, [{}, branch.leave()])
    return walk.field(node, "alternative", scope)


def _except(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    *caught, block = parts(node)
    branch = Branch(scope)
    for each in caught:
        if each.type == "as_pattern":
            classes = each.named_children[0]
            walk.visit(classes, scope)
            assign(
                walk, each.child_by_field_name("alias"), instance_of(walk, classes, scope), scope
            )
        else:
            walk.visit(each, scope)
    walk.visit(block, scope)
    join(walk, scope, [{}, branch.leave(exits=_exits(block))])
    return UNKNOWN


def _with(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    enter = "__aenter__" if node.children[0].type == "async" else "__enter__"
    clause = next((each for each in node.named_children if each.type == "with_clause"), None)
    for item in parts(clause):
        value = item.child_by_field_name("value")
        if value is not None and value.type == "parenthesized_expression":
            value = next(iter(parts(value)), None)
        if value is not None and value.type == "as_pattern":
            entered = walk.call_method(walk.visit(value.named_child(0), scope), enter)
            assign(walk, value.child_by_field_name("alias"), entered, scope)
        else:
            walk.visit(value, scope)
    return walk.field(node, "body", scope)


def _match(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    subjects = node.children_by_field_name("subject")
    for subject in subjects:
        walk.visit(subject, scope)
    outcomes: list[Outcome] = [{}]
    for case in parts(node.child_by_field_name("body")):
        patterns = [each for each in parts(case) if each.type == "case_pattern"]
        matched = [walk.nested(_pattern, each, scope) for each in patterns]
        is_narrowed = len(subjects) == len(matched) == 1 and matched[0]
        narrowed = {walk.text(subjects[0]): matched[0]} if is_narrowed else {}
        walk.field(case, "guard", scope)
        outcomes.append(_branch(walk, case.child_by_field_name("consequence"), scope, narrowed))
    join(walk, scope, outcomes)
    return UNKNOWN


def _pattern(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    """Bind a pattern's captures, and return what a subject that matches it must be."""
    children = parts(node)
    if node.type in ("dotted_name", "splat_pattern") and len(children) == 1:
        assign(walk, children[0], UNKNOWN, scope)
    elif node.type == "dotted_name":
        _dotted(walk, children, scope)
    elif node.type == "as_pattern":
        matched = walk.nested(_pattern, children[0], scope)
        assign(walk, children[-1], matched, scope)
        return matched
    elif node.type == "class_pattern":
        for each in children[1:]:
            walk.nested(_pattern, each, scope)
        return walk.derive(facts.INSTANCE, "", _dotted(walk, parts(children[0]), scope))
    else:
        inner = [walk.nested(_pattern, each, scope) for each in children]
        return walk.any_of(inner) if node.type in ("case_pattern", "union_pattern") else UNKNOWN
    return UNKNOWN


def _dotted(walk: PythonWalk, names: list[Node], scope: PythonScope) -> int:
    expression = walk.visit(names[0], scope)
    for name in names[1:]:
        expression = walk.member(expression, walk.text(name))
        walk.site(facts.REFERENCE_SITE, expression, scope.owner, name)
    return expression


def _global(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    for each in parts(node):
        scope.declared[walk.text(each)] = UNKNOWN
        walk.visit(each, scope)
    return UNKNOWN


_HANDLERS: dict[str, Handler] = {
    **EXPRESSIONS,
    "block": _block,
    "assignment": _assignment,
    "augmented_assignment": _augmented_assignment,
    "type_alias_statement": _type_alias,
    "return_statement": _return,
    "if_statement": _if,
    "assert_statement": _assert,
    "for_statement": _for,
    "except_clause": _except,
    "with_statement": _with,
    "match_statement": _match,
    "global_statement": _global,
    "nonlocal_statement": _global,
    "import_statement": imports.plain_import,
    "import_from_statement": imports.from_import,
    "future_import_statement": lambda walk, node, scope: UNKNOWN,
    **dict.fromkeys(
        ("function_definition", "class_definition", "decorated_definition"), definition
    ),
}
