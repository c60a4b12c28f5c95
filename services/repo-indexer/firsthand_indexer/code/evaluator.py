"""Evaluates the expressions of files' facts, for every language."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from . import calls, facts
from .calls import Arguments
from .facts import CALLABLE_KINDS, CLASS_KINDS, Expression, FileFacts
from .generics import bind, classes_of, compose, distinct, substitute
from .index import Reader
from .language import Language, Rules
from .values import (
    EXTERNAL,
    SELF_TYPE,
    Instance,
    Module,
    Named,
    Shape,
    Super,
    Value,
    Values,
    Variable,
)

# How many steps of inference one answer may rest on. It keeps Python's stack far from its limit.
MAX_DEPTH = 64

# Kinds whose name is the thing itself. The names of other kinds stand for their value.
_OPAQUE_KINDS = CLASS_KINDS | CALLABLE_KINDS | {"namespace", "module"}
_TYPE_KINDS = CLASS_KINDS | {"type"}
_TYPE_ONLY_KINDS = frozenset({"interface", "type"})


class Lineage(NamedTuple):
    classes: tuple[Named, ...]  # The class and its ancestors, in the order of look-up.
    others: Values  # Bases that are not classes of the project: external ones, and object types.


def as_types(values: Values) -> Values:
    """Where a type and a value share a name, the type."""
    if len(values) < 2:
        return values
    types = (v for v in values if type(v) is Named and v.definition.kind in _TYPE_KINDS)
    return tuple(types) or values


def as_values(values: Values) -> Values:
    """Where a type and a value share a name, the value."""
    if len(values) < 2:
        return values
    rest = (v for v in values if type(v) is not Named or v.definition.kind not in _TYPE_ONLY_KINDS)
    return tuple(rest) or values


class Evaluator:
    """Lives for the resolution of one file. A cycle finds its own memo empty, and so ends."""

    def __init__(
        self, reader: Reader, language: Language, rules: Rules, prelude: FileFacts | None
    ) -> None:
        self.reader = reader
        self.language = language
        self.rules = rules
        self.prelude = prelude
        self._depth = 0
        self._meanings: dict[tuple[str, int], Values] = {}
        self._values: dict[tuple[str, str], Values] = {}
        self._exports: dict[tuple[str, str], Values] = {}
        self._lineages: dict[tuple[str, str], Lineage] = {}
        self._members: dict[tuple[str, str, str, int], list[Named]] = {}

    def meaning(self, file: FileFacts, index: int) -> Values:
        """What an expression names: a variable is itself here, and not yet its value."""
        slot = (file.path, index)
        known = self._meanings.get(slot)
        if known is not None:
            return known
        if self._depth > MAX_DEPTH:
            return ()
        self._meanings[slot] = ()
        self._depth += 1
        expression = file.expressions[index]
        operation = _OPERATIONS.get(expression[0])
        found = (
            operation(self, file, expression) if operation else (Shape(file.path, index, (), file),)
        )
        self._depth -= 1
        self._meanings[slot] = found
        return found

    def values(self, file: FileFacts, index: int) -> Values:
        return self.expand(as_values(self.meaning(file, index)))

    def expand(self, meanings: Values) -> Values:
        """Replace each variable, attribute and alias by its value."""
        expanded: list[Value] = []
        for each in meanings:
            if type(each) is Named and each.definition.kind not in _OPAQUE_KINDS:
                expanded += self.value_of(each)
            else:
                expanded.append(each)
        return distinct(expanded)

    def value_of(self, named: Named) -> Values:
        slot = (named.path, named.key)
        known = self._values.get(slot)
        if known is None:
            if self._depth > MAX_DEPTH:
                return ()
            self._values[slot] = ()
            self._depth += 1
            known = self.values(named.file, self.reader.details(named).value)
            known = self._values[slot] = self.rules.as_read(self, named, known)
            self._depth -= 1
        return substitute(known, named.bindings)

    def exported(self, path: str, name: str) -> Values:
        """What a file offers under a name, itself or through its wildcards."""
        known = self._exports.get((path, name))
        if known is None:
            if self._depth > MAX_DEPTH:
                return ()
            self._exports[path, name] = known = ()
            self._depth += 1
            if file := self.reader.file(path):
                index = self.reader.export(file, name)
                known = (
                    self.from_wildcards(file, name) if index is None else self.meaning(file, index)
                )
            self._depth -= 1
            self._exports[path, name] = known
        return known

    def from_wildcards(self, file: FileFacts, name: str) -> Values:
        """The first of a file's wildcards that has the name. An external one only may have it."""
        fallback: Values = ()
        for wildcard in self.reader.wildcards(file):
            for module in self.values(file, wildcard):
                if type(module) is Module and not self.rules.passes_on(self, module, name):
                    continue
                found = self.member((module,), name)
                if found and found != EXTERNAL:
                    return found
                fallback = fallback or found
        return fallback

    def builtin(self, name: str) -> Values:
        """A name of the prelude; any other that no file binds is external."""
        index = self.prelude.exports.get(name) if self.prelude else None
        return self.meaning(self.prelude, index) if self.prelude and index is not None else EXTERNAL

    def member(self, owners: Values, name: str) -> Values:
        found: list[Value] = []
        for owner in owners:
            found += self._member_of(owner, name, owner)
        return distinct(found)

    def _member_of(self, owner: Value, name: str, receiver: Value) -> Values:
        if type(owner) is Instance:
            return self._class_member(owner.of, name, receiver)
        if type(owner) is Variable:
            receiver = Variable(owner.name, owner.bound)
            bounds = classes_of(owner.bound) if owner.is_class else owner.bound
            return tuple(
                each for bound in bounds for each in self._member_of(bound, name, receiver)
            )
        if type(owner) is Module:
            return self.rules.module_member(self, owner, name)
        if type(owner) is Named:
            if owner.definition.kind not in CLASS_KINDS:
                return self._attached(owner, name)
            receiver = Instance(owner) if receiver is owner else receiver
            return self._class_member(owner, name, receiver, static=True)
        if type(owner) is Super:
            return self._class_member(owner.of, name, _self(owner.of), skip=1)
        if type(owner) is Shape:
            return self._shape_member(owner, name, receiver)
        return EXTERNAL

    def _class_member(
        self, of: Named, name: str, receiver: Value, *, static: bool = False, skip: int = 0
    ) -> Values:
        found = self.inherited(of, name, skip)
        if not found:
            others = substitute(self.lineage(of).others, of.bindings)
            return self.nested_member(others, name)
        if len(found) > 1:
            found = [m for m in found if bool(m.definition.flags & facts.STATIC) == static] or found
        own = ((SELF_TYPE, (receiver,)),)
        return tuple(each.bound(compose(each.bindings, of.bindings) + own) for each in found)

    def nested_member(self, owners: Values, name: str) -> Values:
        """A member of values that may lead back to the one in hand."""
        if not owners or self._depth > MAX_DEPTH:
            return ()
        self._depth += MAX_DEPTH // 8
        found = self.member(owners, name)
        self._depth -= MAX_DEPTH // 8
        return found

    def inherited(self, of: Named, name: str, skip: int = 0) -> list[Named]:
        """The nearest definitions of a name in a class's lineage, leaving out the first `skip`."""
        slot = (of.path, of.key, name, skip)
        found = self._members.get(slot)
        if found is None:
            found = []
            for ancestor in self.lineage(of).classes[skip:]:
                own = self.rules.own_member(self, ancestor, name)
                # An attribute that is merely assigned yields to a declaration further up.
                if own and (not found or own[0].definition.flags & facts.DECLARED):
                    found = [each.bound(ancestor.bindings) for each in own]
                    if not own[0].definition.flags & facts.ASSIGNED:
                        break
            self._members[slot] = found
        return found

    def _attached(self, owner: Named, name: str) -> Values:
        """A member of a namespace, or of a function or what its decorators made of it."""
        children = self.rules.own_member(self, owner, name)
        if found := tuple(each for each in children if not each.definition.flags & facts.LOCAL):
            return found
        wrapped = [
            v for base in self.reader.details(owner).bases for v in self.values(owner.file, base)
        ]
        return (
            self.nested_member(tuple(v for v in wrapped if type(v) is Instance), name) or EXTERNAL
        )

    def _shape_member(self, shape: Shape, name: str, receiver: Value) -> Values:
        file = shape.file
        operator, _, *parts = file.expressions[shape.index]
        if operator == facts.TUPLE:
            return self.member(self._as_sequence(shape), name)
        if operator != facts.RECORD:
            return EXTERNAL
        for part in reversed(parts):
            expression = file.expressions[part]
            if expression[0] != facts.LABELLED:
                if found := self.nested_member(self.values(file, part), name):
                    return substitute(found, shape.bindings)
            elif expression[1] == name:
                return substitute(self.meaning(file, expression[2]), shape.bindings)
        return ()

    def _as_sequence(self, shape: Shape) -> Values:
        indexes = shape.file.expressions[shape.index][2:]
        items = distinct([item for index in indexes for item in self.values(shape.file, index)])
        return self.instances(
            self.builtin(self.language.sequence), [substitute(items, shape.bindings)]
        )

    def lineage(self, of: Named) -> Lineage:
        """Depth first, with a shared ancestor after all its heirs: in practice, Python's order."""
        slot = (of.path, of.key)
        known = self._lineages.get(slot)
        if known is not None:
            return known
        known = self._lineages[slot] = Lineage((of.bound(()),), ())
        if self._depth > MAX_DEPTH:
            return known
        self._depth += 1
        of = of.bound(tuple((each.name, (each,)) for each in self.type_parameters(of)))
        classes: dict[tuple[str, str], Named] = {}
        others: list[Value] = []
        for index in self.reader.details(of).bases:
            for base in self.values(of.file, index):
                for each in base.bound if type(base) is Variable else (base,):
                    if type(each) is not Instance:
                        others.append(each)
                        continue
                    above = self.lineage(each.of)
                    others += substitute(above.others, each.of.bindings)
                    rest = [
                        a.bound(compose(a.bindings, each.of.bindings)) for a in above.classes[1:]
                    ]
                    for ancestor in (each.of, *rest):
                        earlier = classes.pop((ancestor.path, ancestor.key), ancestor)
                        classes[ancestor.path, ancestor.key] = earlier
        self._depth -= 1
        classes.pop(slot, None)
        known = self._lineages[slot] = Lineage((of, *classes.values()), distinct(others))
        return known

    def as_instance_of(self, value: Value, wanted: Named) -> Named | None:
        """The wanted class with the type arguments that it has as an ancestor of the value's."""
        if type(value) is Shape and value.file.expressions[value.index][0] == facts.TUPLE:
            value = next(iter(self._as_sequence(value)), value)
        if type(value) is Variable and value.bound:
            value = value.bound[0]
        if type(value) is not Instance:
            return None
        for each in self.lineage(value.of).classes:
            if (each.path, each.key) == (wanted.path, wanted.key):
                return each.bound(compose(each.bindings, value.of.bindings))
        return None

    def type_parameters(self, of: Named) -> list[Variable]:
        indexes = self.reader.details(of).type_parameters
        values = (value for index in indexes for value in self.values(of.file, index))
        return list({value.name: value for value in values if type(value) is Variable}.values())

    def instances(self, types: Values, arguments: list[Values] | None = None) -> Values:
        """The values that have these types."""
        found: list[Value] = []
        for each in as_types(types):
            if type(each) is Variable:
                found.append(Variable(each.name, each.bound))
            elif type(each) is not Named:
                found.append(each)
            elif each.definition.kind in _TYPE_KINDS:
                variables = self.type_parameters(each)
                given = [*(arguments or ()), *(v.bound for v in variables[len(arguments or ()) :])]
                generic = each.bound(bind(zip((v.name for v in variables), given, strict=False)))
                is_alias = each.definition.kind == "type"
                found += self.value_of(generic) if is_alias else (Instance(generic),)
            elif each.definition.kind not in _OPAQUE_KINDS:
                found += self.instances(self.value_of(each), arguments)
        return distinct(found)

    def _definition(self, file: FileFacts, expression: Expression) -> Values:
        named = self.reader.definition(file, expression[1])
        return (named,) if named else ()

    def _module(self, file: FileFacts, expression: Expression) -> Values:
        return self.rules.find_module(self, file, expression[1])

    def _union(self, file: FileFacts, expression: Expression) -> Values:
        return distinct([each for index in expression[2:] for each in self.meaning(file, index)])

    def _first(self, file: FileFacts, expression: Expression) -> Values:
        fallback: Values = ()
        for index in expression[2:-1]:
            values = self.values(file, index)
            if values and values != EXTERNAL:
                return self.meaning(file, index)
            fallback = fallback or values
        return self.meaning(file, expression[-1]) or fallback

    def _instance(self, file: FileFacts, expression: Expression) -> Values:
        is_builtin = expression[0] == facts.BUILTIN
        types = self.builtin(expression[1]) if is_builtin else self.meaning(file, expression[2])
        if not types or types == EXTERNAL:
            return types
        arguments = expression[2:] if is_builtin else expression[3:]
        return self.instances(types, [self.values(file, index) for index in arguments])

    def _own_class(self, file: FileFacts, expression: Expression) -> Values:
        of = self.reader.definition(file, expression[1])
        if of is None:
            return ()
        return (_self(of),) if expression[0] == facts.SELF else (Super(of),)

    def _call(self, file: FileFacts, expression: Expression) -> Values:
        callees = self.values(file, expression[2])
        if not callees or callees == EXTERNAL:
            return callees
        return calls.result(self, callees, Arguments.read(file, expression[3:]))

    def _expected(self, file: FileFacts, expression: Expression) -> Values:
        slot, _, count = expression[1].partition("/")
        callees, earlier = self.values(file, expression[2]), Arguments.read(file, expression[3:])
        return calls.expected(
            self, callees, int(slot) if slot.isdigit() else slot, int(count), earlier
        )

    def _item(self, file: FileFacts, expression: Expression) -> Values:
        found: list[Value] = []
        for owner in self.values(file, expression[2]):
            parts = (
                owner.file.expressions[owner.index] if type(owner) is Shape else (facts.UNKNOWN,)
            )
            if type(owner) is Shape and parts[0] == facts.TUPLE and expression[1]:
                for index in parts[2:][int(expression[1]) :][:1]:
                    found += substitute(self.values(owner.file, index), owner.bindings)
            elif type(owner) is Named and owner.definition.kind in CLASS_KINDS:
                is_enum = owner.definition.kind == "enum"
                found.append(Instance(owner) if is_enum else owner)  # `Box[int]` is still `Box`.
            else:
                getters = self.expand(self.member((owner,), self.language.item_method))
                found += calls.result(self, getters, Arguments(file, [facts.OUTSIDE], {}))
        return distinct(found)

    def _await(self, file: FileFacts, expression: Expression) -> Values:
        found: list[Value] = []
        awaitable = self.builtin(self.language.awaitable)[0]
        for value in self.values(file, expression[2]):
            promise = self.as_instance_of(value, awaitable) if type(awaitable) is Named else None
            found += promise.bindings[0][1] if promise and promise.bindings else (value,)
        return distinct(found)


def _self(of: Named) -> Variable:
    return Variable(SELF_TYPE, (Instance(of),))


# FUNCTION, RECORD and TUPLE are absent: each is its own value, a Shape.
_OPERATIONS: dict[int, Callable[[Evaluator, FileFacts, Expression], Values]] = {
    facts.UNKNOWN: lambda ev, file, e: (),
    facts.OUTSIDE: lambda ev, file, e: EXTERNAL,
    facts.DEFINITION: Evaluator._definition,
    facts.FREE: lambda ev, file, e: ev.rules.free_name(ev, file, e[1]),
    facts.MODULE: Evaluator._module,
    facts.MEMBER: lambda ev, file, e: ev.member(ev.values(file, e[2]), e[1]),
    facts.CALL: Evaluator._call,
    facts.UNION: Evaluator._union,
    facts.FIRST: Evaluator._first,
    facts.INSTANCE: Evaluator._instance,
    facts.BUILTIN: Evaluator._instance,
    facts.SELF: Evaluator._own_class,
    facts.SUPER: Evaluator._own_class,
    facts.CLASS_OF: lambda ev, file, e: classes_of(ev.values(file, e[2])),
    facts.TYPE_VARIABLE: lambda ev, file, e: (Variable(e[1], ev.values(file, e[2])),),
    facts.LABELLED: lambda ev, file, e: ev.meaning(file, e[2]),
    facts.ITEM: Evaluator._item,
    facts.AWAIT: Evaluator._await,
    facts.EXPECTED: Evaluator._expected,
    facts.PARAMETER: lambda ev, file, e: calls.parameter(ev, ev.values(file, e[2]), int(e[1])),
    facts.SPECIAL: lambda ev, file, e: ev.rules.special(ev, file, e),
}
