"""Looks up a member, such as `b` in `a.b`, on a class, an instance or a module."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from firsthand_indexer.analysis import facts

from .generics import classes_of, compose, distinct, substitute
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

if TYPE_CHECKING:
    from .evaluator import Evaluator


class Lineage(NamedTuple):
    classes: tuple[Named, ...]  # The class and its ancestors, in the order of look-up.
    others: Values  # Bases that are not classes of the project: external ones, and object types.


def self_of(of: Named) -> Variable:
    """`self` is a type variable, so that a method that returns it returns its receiver."""
    return Variable(SELF_TYPE, (Instance(of),))


def member(evaluator: Evaluator, owner: Value, name: str, receiver: Value) -> Values:
    if type(owner) is Instance:
        return _of_class(evaluator, owner.of, name, receiver)
    if type(owner) is Module:
        return evaluator.rules.module_member(evaluator, owner, name)
    if type(owner) is Variable:
        receiver = Variable(owner.name, owner.bound)
        found: Values = ()
        for bound in classes_of(owner.bound) if owner.is_class else owner.bound:
            found += member(evaluator, bound, name, receiver)
        return found
    if type(owner) is Named:
        if owner.definition.kind not in facts.CLASS_KINDS:
            return _attached(evaluator, owner, name)
        receiver = Instance(owner) if receiver is owner else receiver
        return _of_class(evaluator, owner, name, receiver, static=True)
    if type(owner) is Super:
        return _of_class(evaluator, owner.of, name, self_of(owner.of), skip=1)
    if type(owner) is Shape:
        return _of_shape(evaluator, owner, name)
    return EXTERNAL


def _of_class(
    evaluator: Evaluator,
    of: Named,
    name: str,
    receiver: Value,
    *,
    static: bool = False,
    skip: int = 0,
) -> Values:
    found = evaluator.inherited(of, name, skip)
    if not found:
        others = evaluator.lineage(of).others
        if others == EXTERNAL:
            return others
        return evaluator.nested_member(substitute(others, of.bindings), name)
    if len(found) > 1:
        found = [
            each for each in found if bool(each.definition.flags & facts.STATIC) == static
        ] or found
    own = ((SELF_TYPE, (receiver,)),)
    return tuple([each.bound(compose(each.bindings, of.bindings) + own) for each in found])


def _attached(evaluator: Evaluator, owner: Named, name: str) -> Values:
    """A member of a namespace, or of a function or what its decorators made of it."""
    children = evaluator.rules.own_member(evaluator, owner, name)
    is_local = owner.definition.flags & facts.LOCAL
    if found := tuple(each for each in children if each.definition.flags & facts.LOCAL == is_local):
        return found
    bases = evaluator.reader.details(owner).bases
    wrapped = (each for base in bases for each in evaluator.values(owner.file, base))
    instances = tuple(each for each in wrapped if type(each) is Instance)
    return evaluator.nested_member(instances, name) or EXTERNAL


def _of_shape(evaluator: Evaluator, shape: Shape, name: str) -> Values:
    file = shape.file
    operator, _, *parts = shape.expression
    if operator == facts.TUPLE:
        return evaluator.nested_member(as_sequence(evaluator, shape), name)
    if operator != facts.RECORD:
        return EXTERNAL
    for part in reversed(parts):
        expression = file.expressions[part]
        if expression[0] != facts.LABELLED:
            if found := evaluator.nested_member(evaluator.values(file, part), name):
                return substitute(found, shape.bindings)
        elif expression[1] == name:
            return substitute(evaluator.meaning(file, expression[2]), shape.bindings)
    return ()


def as_sequence(evaluator: Evaluator, shape: Shape) -> Values:
    """A TUPLE as a sequence of any of its items."""
    items = [item for index in shape.expression[2:] for item in evaluator.values(shape.file, index)]
    sequence = evaluator.builtin(evaluator.language.sequence)
    return evaluator.instances(sequence, [substitute(distinct(items), shape.bindings)])


def as_instance_of(evaluator: Evaluator, value: Value, wanted: Named) -> Named | None:
    """The wanted class with the type arguments that it has as an ancestor of the value's."""
    if type(value) is Shape and value.expression[0] == facts.TUPLE:
        value = next(iter(as_sequence(evaluator, value)), value)
    if type(value) is Variable and value.bound:
        value = value.bound[0]
    if type(value) is not Instance:
        return None
    for each in evaluator.lineage(value.of).classes:
        if (each.path, each.key) == (wanted.path, wanted.key):
            return each.bound(compose(each.bindings, value.of.bindings))
    return None


def nearest(evaluator: Evaluator, classes: tuple[Named, ...], name: str) -> list[Named]:
    found: list[Named] = []
    for ancestor in classes:
        own = evaluator.rules.own_member(evaluator, ancestor, name)
        # An attribute that is merely assigned yields to a declaration further up.
        if own and (not found or own[0].definition.flags & facts.DECLARED):
            found = [each.bound(ancestor.bindings) for each in own]
            if not own[0].definition.flags & facts.ASSIGNED:
                break
    return found


def linearise(evaluator: Evaluator, of: Named) -> Lineage:
    """Depth first, with a shared ancestor after all its heirs: in practice, Python's order."""
    of = of.bound(tuple((each.name, (each,)) for each in evaluator.type_parameters(of)))
    indexes = evaluator.reader.details(of).bases
    bases = [base for index in indexes for base in evaluator.values(of.file, index)]
    classes: dict[tuple[str, str], Named] = {}
    others: list[Value] = []
    for base in (each for v in bases for each in (v.bound if type(v) is Variable else (v,))):
        if type(base) is not Instance:
            others.append(base)
            continue
        above, bindings = evaluator.lineage(base.of), base.of.bindings
        others += substitute(above.others, bindings)
        further = (each.bound(compose(each.bindings, bindings)) for each in above.classes[1:])
        for ancestor in (base.of, *further):
            slot = (ancestor.path, ancestor.key)
            classes[slot] = classes.pop(slot, ancestor)
    classes.pop((of.path, of.key), None)
    return Lineage((of, *classes.values()), distinct(others))
