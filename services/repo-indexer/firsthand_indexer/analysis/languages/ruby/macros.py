"""Calls that define or name methods: Ruby's own, such as `attr_reader`, and those of Rails."""

from __future__ import annotations

import re
from collections.abc import Callable

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.walk import parts

from . import bodies, calls, marks, specs
from .scope import Group, Method, RubyScope, RubyWalk

_CLASS_MAKERS = frozenset({"Struct.new", "Class.new", "Data.define", "Module.new"})
_MIXINS = (marks.INCLUDE, marks.PREPEND, marks.EXTEND)
_HOOKS = frozenset({"included", "extended", "prepended"})
# Rails runs the methods that these name, and those under the keywords below.
_CALLBACK = re.compile(r"(skip_|prepend_|append_)?(before|after|around)_\w+|validates?(_\w+)?")
_CONDITIONS = frozenset({"if", "unless", "with"})
_PLURALS = (("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("uses", "us"), ("s", ""))


def call(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    name, receiver = walk.field_text(node, "method"), node.child_by_field_name("receiver")
    if receiver is None or (receiver.type == "constant" and walk.text(receiver) == "RSpec"):
        macro = _MACROS.get(name) or specs.MACROS.get(name)
        macro = macro or (_callback if scope.method is None and _CALLBACK.fullmatch(name) else None)
    elif name in _MIXINS:
        macro = _mix_into
    else:
        macro = _anonymous_class if name in ("new", "define") else None
    found = macro(walk, node, scope) if macro else None
    return calls.send(walk, node, scope) if found is None else found


def _given(node: Node) -> list[Node]:
    return parts(node.child_by_field_name("arguments"))


def _symbols(walk: RubyWalk, node: Node) -> list[tuple[str, Node]]:
    return [(walk.text(each)[1:], each) for each in _given(node) if each.type == "simple_symbol"]


def _options(walk: RubyWalk, node: Node) -> dict[str, Node]:
    pairs = (parts(each) for each in _given(node) if each.type == "pair")
    return {walk.text(pair[0]).strip(":"): pair[-1] for pair in pairs}


def _holder(scope: RubyScope) -> str:
    return scope.place.name + scope.place.defines


def _subject(walk: RubyWalk, scope: RubyScope) -> int:
    """`self` in the methods that `def` would add here."""
    return walk.own(scope.block(side=scope.place.defines).place)


def _property(walk: RubyWalk, at: Node, value: int, scope: RubyScope, name: str = "") -> Draft:
    name = name or walk.text(at).strip(":\"'")
    draft = walk.define(scope, name, "property", at, at, facts.SECONDARY)
    draft.value = value
    walk.offer_method(_holder(scope), name, draft)
    return draft


def _attributes(walk: RubyWalk, node: Node, scope: RubyScope) -> None:
    macro, holders = walk.field_text(node, "method"), [_holder(scope)]
    if not macro.startswith("attr"):
        holders.append(scope.place.name + marks.SINGLETON)
    for name, at in _symbols(walk, node):
        flags = 0 if macro in ("attr_reader", "attr_accessor") else facts.SECONDARY
        draft = walk.define(scope, name, "property", at, at, flags)
        draft.value = walk.special(marks.FIELD, f"@{name}", _subject(walk, scope))
        for holder in holders:
            if not macro.endswith("_writer"):
                walk.offer_method(holder, name, draft)
            if not macro.endswith(("_reader", "attr")):
                walk.offer_method(holder, f"{name}=", draft)
                assigned = walk.special(marks.PASSED, "0", draft.key)
                walk.offer(marks.member(holder, f"@{name}"), assigned)


def alias(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    named = _given(node) or parts(node)
    if len(named) != 2 or any(
        each.type.endswith("variable") or len(parts(each)) > 1 for each in named
    ):
        return facts.UNKNOWN if node.type == "alias" else calls.send(walk, node, scope)
    if node.type == "call" and any(each.type not in ("simple_symbol", "string") for each in named):
        return calls.send(walk, node, scope)
    new, old = (walk.text(each).strip(":\"'") for each in named)
    draft = walk.define(scope, new, "attribute", named[0], node, facts.SECONDARY)
    draft.value = walk.add(facts.MEMBER, old, _subject(walk, scope))
    walk.site(facts.REFERENCE_SITE, draft.value, draft, named[1])
    walk.offer_method(_holder(scope), new, draft)
    return facts.UNKNOWN


def _define_method(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    """`define_method`, and Rails's `scope`, which defines a method of the class."""
    macro = walk.field_text(node, "method")
    side = scope.place.defines if macro == "define_method" else marks.SINGLETON
    inner = scope.block(side=side if scope.method is None else scope.place.side)
    for name, at in _symbols(walk, node)[: scope.method is None and scope.place.opening.key != ""]:
        inner.owner = draft = walk.define(scope, name, "method", at, node, facts.SECONDARY)
        inner.method = Method(draft)
        walk.offer_method(scope.place.name + side, name, draft)
    walk.field(node, "arguments", inner)
    value = calls.block(walk, node.child_by_field_name("block"), facts.UNKNOWN, inner)
    if inner.method:
        relation = walk.special(
            marks.CONTAINER, "Relation", walk.add(facts.SELF, scope.place.opening.key)
        )
        inner.owner.value = (
            relation if macro == "scope" else walk.any_of([value, *inner.method.returns])
        )
    return facts.UNKNOWN


def _scope(walk: RubyWalk, node: Node, scope: RubyScope) -> int | None:
    is_query = len(_given(node)) > 1 and _given(node)[1].type in ("lambda", "call")
    return _define_method(walk, node, scope) if is_query and not scope.method else None


def _delegate(walk: RubyWalk, node: Node, scope: RubyScope) -> None:
    """Rails's `delegate :a, to: :b`, and Forwardable's `def_delegators :b, :a`."""
    named, options = _symbols(walk, node), _options(walk, node)
    macro = walk.field_text(node, "method")
    at = options.get("to") if macro == "delegate" else next(iter(_given(node)), None)
    if at is None:
        return
    via, own = walk.text(at).strip(":\"'"), _subject(walk, scope)
    if via.startswith("@"):
        target = walk.special(marks.FIELD, via, own)
    else:
        reader = walk.add(facts.MEMBER, via, own)
        walk.site(facts.REFERENCE_SITE, reader, scope.owner, at)
        target = walk.special(marks.RESULT, reader, facts.UNKNOWN)
    named = [pair for pair in named if pair[1] != at]
    prefix = walk.text(options["prefix"]).lstrip(":") if "prefix" in options else ""
    prefix = {"true": f"{via}_", "false": "", "": ""}.get(prefix, f"{prefix}_")
    for name, symbol in named[: 1 if macro == "def_delegator" else None]:
        member = walk.add(facts.MEMBER, name, target)
        own_name = named[-1][0] if macro == "def_delegator" else prefix + name
        value = walk.special(marks.RESULT, member, facts.UNKNOWN)
        walk.site(facts.CALL_SITE, member, _property(walk, symbol, value, scope, own_name), symbol)


def _association(walk: RubyWalk, node: Node, scope: RubyScope) -> None:
    options, is_many = _options(walk, node), walk.field_text(node, "method").endswith("many")
    for name, at in _symbols(walk, node)[: scope.method is None]:
        ending = next((pair for pair in _PLURALS if is_many and name.endswith(pair[0])), ("", ""))
        written = (name.removesuffix(ending[0]) + ending[1]).title().replace("_", "")
        if stated := options.get("class_name"):
            written = walk.text(stated).strip("\"'").removesuffix(".name")
        model = facts.UNKNOWN if "polymorphic" in options else walk.constant(written, scope)
        record = bodies.instance_of(walk, model)
        value = walk.special(marks.CONTAINER, "Relation", record) if is_many else record
        draft = _property(walk, at, value, scope)
        walk.offer_method(_holder(scope), f"{name}=", draft)
        walk.site(facts.REFERENCE_SITE, model, draft, stated or at)


def _callback(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    """The methods that it names are called on an instance, and so is its block."""
    macro, own = walk.field_text(node, "method"), walk.add(facts.SELF, scope.place.opening.key)
    is_run = not macro.startswith(("validates", "skip_", "helper_method"))
    named = [(at, is_run) for _, at in _symbols(walk, node)]
    for key, value in _options(walk, node).items():
        if key in _CONDITIONS or key in ("only", "except"):
            named += [(each, key in _CONDITIONS) for each in (value, *parts(value))]
    for at, is_call in named:
        if at.type in ("simple_symbol", "bare_symbol"):
            member = walk.add(facts.MEMBER, walk.text(at).lstrip(":"), own)
            walk.site(facts.CALL_SITE if is_call else facts.REFERENCE_SITE, member, scope.owner, at)
    member = walk.add(facts.MEMBER, macro, walk.own(scope.place))
    walk.site(facts.CALL_SITE, member, scope.owner, node.child_by_field_name("method") or node)
    inner = scope.block(side=marks.INSTANCE)
    walk.field(node, "arguments", inner)
    calls.block(walk, node.child_by_field_name("block"), facts.UNKNOWN, inner)
    return facts.UNKNOWN


def _visibility(walk: RubyWalk, node: Node, scope: RubyScope) -> int:
    """`private :a` uses the name, and `module_function :a` also gives the module that method."""
    macro, place = walk.field_text(node, "method"), scope.place
    was, scope.is_module_function = scope.is_module_function, macro == "module_function"
    walk.field(node, "arguments", scope)
    own = walk.own(place) if macro.endswith("class_method") else _subject(walk, scope)
    for name, at in _symbols(walk, node):
        member = walk.add(facts.MEMBER, name, own)
        walk.site(facts.REFERENCE_SITE, member, scope.owner, at)
        if scope.is_module_function:
            walk.offer(marks.member(place.name + marks.SINGLETON, name), member)
    scope.is_module_function = was
    return facts.UNKNOWN


def _mixin(walk: RubyWalk, node: Node, scope: RubyScope) -> int | None:
    if scope.place.side == marks.INSTANCE and scope.place.opening.key:
        return None  # An instance has no such method, so this is a matcher or the like.
    how = walk.field_text(node, "method")
    how = marks.EXTEND if scope.place.defines == marks.SINGLETON else how
    return _inherit(walk, node, scope.place.name, how, scope)


def _mix_into(walk: RubyWalk, node: Node, scope: RubyScope) -> int | None:
    """`Cart.include(Totals)`, a hook's `base.extend(Finders)`, and RSpec's `config.include`."""
    receiver, how, method = node.children[0], walk.field_text(node, "method"), scope.method
    if not all(each.type in (*bodies.CONSTANTS, "pair") for each in _given(node)):
        return None
    if method and method.draft.name in _HOOKS and walk.text(receiver) == method.first_parameter:
        how = marks.LENDS if how == marks.EXTEND else how
        return _inherit(walk, node, scope.place.name, how, scope)
    if receiver.type in bodies.CONSTANTS:
        walk.visit(receiver, scope)
        return _inherit(walk, node, walk.text(receiver).removeprefix("::"), how, scope)
    if not scope.place.opening.key and b"RSpec.configure" in walk.builder.source:
        return _inherit(walk, node, marks.EXAMPLES, how, scope)
    return None


def _inherit(walk: RubyWalk, node: Node, name: str, how: str, scope: RubyScope) -> int:
    site = facts.INHERIT_SITE if name == scope.place.name else facts.REFERENCE_SITE
    for each in reversed(_given(node)):
        if base := bodies.use(walk, each, scope, site):
            walk.inherit(name, how, base)
    return facts.UNKNOWN


def _class_methods(walk: RubyWalk, node: Node, scope: RubyScope) -> int | None:
    """A concern's block of class methods. The module stands in for the class that includes it."""
    body = node.child_by_field_name("block")
    if body is None:
        return None
    inner = scope.block(name=scope.place.name + marks.CLASS_METHODS, is_lent=True)
    return calls.block(walk, body, facts.UNKNOWN, inner)


def _require(walk: RubyWalk, node: Node, scope: RubyScope) -> None:
    for path in _given(node)[-1:]:
        if path.type == "string" and [each.type for each in parts(path)] == ["string_content"]:
            is_relative = walk.field_text(node, "method") == "require_relative"
            loaded = walk.add(facts.MODULE, "./" * is_relative + walk.text(parts(path)[0]))
            walk.site(facts.IMPORT_SITE, loaded, scope.owner, parts(path)[0])


def makes_a_class(walk: RubyWalk, node: Node) -> bool:
    receiver = node.child_by_field_name("receiver")
    if node.type != "call" or receiver is None or receiver.type not in bodies.CONSTANTS:
        return False
    return f"{walk.text(receiver).lstrip(':')}.{walk.field_text(node, 'method')}" in _CLASS_MAKERS


def _anonymous_class(walk: RubyWalk, node: Node, scope: RubyScope) -> int | None:
    if not makes_a_class(walk, node):
        return None
    at, flags = node.children[0], facts.SECONDARY | facts.LOCAL
    draft = walk.define(scope, f"({walk.text(at).lstrip(':').lower()})", "class", at, node, flags)
    class_body(walk, node, walk.anonymous(draft, scope, Group()))
    return walk.add(facts.DEFINITION, draft.key)


def class_body(walk: RubyWalk, node: Node, scope: RubyScope) -> None:
    """Read `Class.new(Base) do ... end` or `Struct.new(:a)`, in the scope of the class it makes."""
    if walk.field_text(node, "receiver").endswith("Class"):
        _inherit(walk, node, scope.place.name, marks.SUPERCLASS, scope)
    else:
        walk.inherit(scope.place.name, marks.SUPERCLASS, facts.OUTSIDE)
    for name, at in _symbols(walk, node):
        field = _property(walk, at, facts.UNKNOWN, scope)
        walk.offer_method(_holder(scope), f"{name}=", field)
    calls.block(walk, node.child_by_field_name("block"), facts.UNKNOWN, scope)


# Each reads a call of its name on `self`. One that returns None leaves it to be read as a call too.
_MACROS: dict[str, Callable[[RubyWalk, Node, RubyScope], int | None]] = {
    **dict.fromkeys(("attr", "attr_reader", "attr_writer", "attr_accessor"), _attributes),
    **dict.fromkeys(("cattr_accessor", "mattr_accessor", "class_attribute"), _attributes),
    **dict.fromkeys(("cattr_reader", "mattr_reader"), _attributes),
    **dict.fromkeys(("private", "protected", "public", "module_function"), _visibility),
    **dict.fromkeys(("private_class_method", "public_class_method"), _visibility),
    **dict.fromkeys(("define_method", "define_singleton_method"), _define_method),
    **dict.fromkeys(("delegate", "def_delegator", "def_delegators"), _delegate),
    **dict.fromkeys(("belongs_to", "has_one", "has_many", "has_and_belongs_to_many"), _association),
    **dict.fromkeys(("require", "require_relative", "autoload"), _require),
    **dict.fromkeys(("helper_method", "rescue_from"), _callback),
    **dict.fromkeys(_MIXINS, _mixin),
    "alias_method": alias,
    "scope": _scope,
    "class_methods": _class_methods,
}
