"""Which method a Ruby call reaches."""

from __future__ import annotations

from collections.abc import Iterable

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Expression, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import classes_of, distinct
from firsthand_indexer.analysis.resolver.values import (
    EXTERNAL,
    SELF_TYPE,
    Instance,
    Named,
    Shape,
    Super,
    Value,
    Values,
    Variable,
)

from . import ancestry, marks


def member(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    """EXTERNAL where the receiver is known and the project does not give it the method."""
    name, tag = expression[1], marks.method_named(expression[1])
    if not (evaluator.reader.providers(tag) or evaluator.reader.export(file, tag)):
        return EXTERNAL  # Inferring the receiver is costly, and ties this file to many others.
    receivers = evaluator.values(file, expression[2])
    found: list[Value] = []
    for receiver in receivers:
        if type(receiver) is Super:
            is_class = file.expressions[expression[2]][0] == facts.CLASS_OF
            found += _above(evaluator, file, receiver.of, is_class, name)
        else:
            found += methods(evaluator, file, receiver, name)
    if found:
        return distinct(found)
    # A class that includes the module, or a subclass, may have what `self` lacks.
    is_open = any(type(each) is Variable for each in receivers)
    return EXTERNAL if receivers and not is_open else ()


def holder_of(evaluator: Evaluator, value: Value) -> str:
    if type(value) is Variable:
        bound = classes_of(value.bound) if value.is_class else value.bound
        return holder_of(evaluator, bound[0]) if bound else ""
    if type(value) is Instance:
        return ancestry.name_of(evaluator, value.of) + marks.INSTANCE
    name = ancestry.name_of(evaluator, value)
    return name + marks.SINGLETON if name else "Array#" if type(value) is Shape else ""


def methods(evaluator: Evaluator, file: FileFacts, receiver: Value, name: str) -> Values:
    holder = holder_of(evaluator, receiver)
    if holder == marks.RELATION + marks.INSTANCE and type(receiver) is Instance:
        # A relation answers to the scopes and other class methods of its model.
        models = classes_of(dict(receiver.of.bindings).get(marks.ITEMS, ()))
        return tuple(each for model in models for each in methods(evaluator, file, model, name))
    if not holder:
        return ()
    found = _nearest(evaluator, file, ancestry.ancestors(evaluator, holder), name)
    if not found and type(receiver) is Variable:
        chains = (ancestry.ancestors(evaluator, each) for each in ancestry.heirs(evaluator, holder))
        below = distinct(
            [each for chain in chains for each in _nearest(evaluator, file, chain, name)]
        )
        found = below if len(below) == 1 else ()
    found = found or _nearest(evaluator, file, ancestry.roots(evaluator, file, holder), name)
    return _bound(found, receiver)


def _above(evaluator: Evaluator, file: FileFacts, of: Named, is_class: bool, name: str) -> Values:
    own = Variable(SELF_TYPE, (Instance(of),), is_class)
    holder = holder_of(evaluator, own)
    chain = ancestry.ancestors(evaluator, holder)
    later = chain[chain.index(holder) + 1 :] if holder in chain else ()
    return _bound(_nearest(evaluator, file, later, name), own)


def _bound(found: Values, receiver: Value) -> Values:
    """`Self` stands for an instance, also in a method of the class."""
    if type(receiver) is Variable:
        receiver = Variable(receiver.name, receiver.bound)
    elif type(receiver) is Named:
        receiver = Instance(receiver)
    return tuple(each.bound(((SELF_TYPE, (receiver,)),)) for each in found if type(each) is Named)


def _nearest(evaluator: Evaluator, file: FileFacts, chain: Iterable[str], name: str) -> Values:
    for holder in chain:
        offered = ancestry.offers(evaluator, marks.member(holder, name)) if holder else ()
        if found := [each for pair in offered for each in evaluator.meaning(*pair)]:
            # Of the definitions in one file, which users know as one, the last one holds.
            last = {each.path: each for each in found if type(each) is Named}
            return ancestry.seen_from(file, tuple(last.values()))
    return ()
