"""A Vue, Svelte or Astro file. The component is a class named for it, which owns the markup."""

from __future__ import annotations

import re

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.syntax.embedded.components import pascal_case

from .functions import FUNCTIONS, describe, function
from .scope import Frame, ScriptScope, ScriptWalk, define, has_token, key_text

EXTENSIONS = (".vue", ".svelte", ".astro")

# Vue's options whose functions are members of the component, with the kind of each.
_MEMBER_GROUPS = {"methods": "method", "computed": "property", "watch": "watcher"}
# In Svelte, `$name` reads the store `name`, unless it is one of these.
_RUNES = frozenset({"state", "derived", "effect", "props", "bindable", "inspect", "host"})
_VARIANT = re.compile(r"\.(client|server|global)$")


def component_tag(name: str) -> str:
    """Provided by a Vue file that markup may name without importing it."""
    return f"vue component {name}"


def name_of(path: str) -> str:
    """`shop/order-row.vue` and `shop/OrderRow/index.vue` are both `OrderRow`."""
    *folders, stem = _VARIANT.sub("", path.rpartition(".")[0]).split("/")
    return pascal_case(folders[-1] if stem == "index" and folders else stem) or "Component"


def nuxt_name(path: str) -> str:
    """`components/base/form/FormInput.vue` is `BaseFormInput`: shared words are not repeated."""
    inside = f"/{path}".partition("/components/")[2].removeprefix("global/")
    *folders, stem = _VARIANT.sub("", inside.rpartition(".")[0]).split("/")
    prefix = "".join(map(pascal_case, folders))
    own = "" if stem == "index" else pascal_case(stem)
    starts = (found.start() for found in re.finditer("[A-Z]", prefix))
    shared = (at for at in starts if re.match(f"{prefix[at:]}(?![a-z])", own))
    return prefix[: next(shared, len(prefix))] + own


def read(walk: ScriptWalk, root: Node, module: ScriptScope) -> None:
    builder = walk.builder
    assert builder.excerpt and builder.excerpt.template_start is not None
    start = builder.excerpt.template_start
    scripts = [each for each in root.named_children if each.start_byte < start]
    markup = [each for each in root.named_children if each.start_byte >= start]
    component = builder.define(builder.module, name_of(builder.path), "class", root, root)
    component.at, component.start, component.end = 0, 0, builder.module.end
    component.signature = f"<{component.name}>"
    own = builder.exports["default"] = walk.add(facts.DEFINITION, component.key)
    inner = ScriptScope(module, component, Frame(walk.add(facts.SELF, component.key), component))
    for each in scripts:
        if options := _options(walk, each):
            _members(walk, options, component, inner)
        else:
            walk.visit(each, module)
    if builder.path.lower().endswith(".svelte"):
        stores = {f"${name}": each for name, each in module.names.items() if name not in _RUNES}
        module.names.update(stores)
    elif builder.path.lower().endswith(".vue"):
        builder.provides += map(
            component_tag, filter(None, {component.name, nuxt_name(builder.path)})
        )
    template = inner.block()
    template.names.setdefault(component.name, module.names.get(component.name, (own, True)))
    for draft in builder.drafts.values():
        if draft.parent == component.key:
            template.names[draft.name] = (walk.add(facts.DEFINITION, draft.key), True)
    for each in markup:
        walk.visit(each, template)


def _options(walk: ScriptWalk, statement: Node) -> Node | None:
    """The object in `export default {...}` or `export default defineComponent({...})`."""
    if statement.type != "export_statement" or not has_token(statement, "default"):
        return None
    value = statement.child_by_field_name("value")
    if value is not None and value.type == "call_expression":
        value = next(iter(parts(value.child_by_field_name("arguments"))), None)
    return value if value is not None and value.type == "object" else None


def _members(
    walk: ScriptWalk, options: Node, component: Draft, scope: ScriptScope, kind: str = "method"
) -> None:
    """Vue's options: each function is the component's, and has it as `this`."""
    for each in parts(options):
        key = each.child_by_field_name("key") or each.child_by_field_name("name")
        value = each.child_by_field_name("value") or each
        if key and (each.type == "method_definition" or value.type in FUNCTIONS):
            # A watcher has the name of what it watches.
            name = f"watch {key_text(walk, key)}" if kind == "watcher" else ""
            member = define(walk, component, "method" if name else kind, key, each, name)
            signature = function(walk, value, scope, member, this=scope.frame.this)
            member.value = (
                walk.builder.expressions[signature][2] if kind == "property" else signature
            )
            describe(walk, member, each, value)
        elif key and value.type == "object" and (group := _MEMBER_GROUPS.get(key_text(walk, key))):
            _members(walk, value, component, scope, group)
        else:
            walk.visit(value if key else each, scope)
