"""What Ruby's calls return, what blocks and parameters receive, and what fields hold."""

from __future__ import annotations

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Expression, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import bind, classes_of, distinct, substitute
from firsthand_indexer.analysis.resolver.offers import offered
from firsthand_indexer.analysis.resolver.values import (
    EXTERNAL,
    Instance,
    Named,
    Shape,
    Value,
    Values,
    Variable,
)

from . import ancestry, library, marks, messages

# A parameter takes its type from its callers only when this few files call a method of that name.
MAX_CALLING_FILES = 40
# A caller may pass a parameter of its own. This lets three such steps nest.
_CALLER_STEPS = 10


def container(evaluator: Evaluator, kind: str, items: Values) -> Values:
    classes = (each for each in evaluator.builtin(marks.constant(kind)) if type(each) is Named)
    return tuple(Instance(each.bound(bind([(marks.ITEMS, items)]))) for each in classes)


def items_of(evaluator: Evaluator, containers: Values, position: int | None = None) -> Values:
    found: list[Value] = []
    for each in containers:
        if type(each) is Instance:
            found += dict(each.of.bindings).get(marks.ITEMS, ())
        elif type(each) is Shape:
            indexes = each.expression[2:]
            for index in indexes if position is None else indexes[position : position + 1]:
                found += substitute(evaluator.values(each.file, index), each.bindings)
    return distinct(found)


def instances(evaluator: Evaluator, classes: Values) -> Values:
    found: list[Value] = []
    for each in classes:
        if type(each) is Named and ancestry.name_of(evaluator, each):
            found.append(Instance(each.bound(())))
        elif type(each) is Variable and each.is_class:
            found.append(Variable(each.name, each.bound))
        elif each in EXTERNAL:
            found.append(each)
    return tuple(found)


def result(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    member, block, *first = expression[2:]
    if not member:
        return ()
    _, name, receiver = file.expressions[member]
    if name != "new" and (own := [m for m in evaluator.meaning(file, member) if type(m) is Named]):
        found: list[Value] = []
        for method in own:
            values = evaluator.value_of(method)
            is_alias = method.definition.kind == "attribute"
            found += (
                (v for m in values if type(m) is Named for v in evaluator.value_of(m))
                if is_alias
                else values
            )
        return distinct(found)
    if name in library.RAISED and first:
        return instances(evaluator, evaluator.values(file, first[0]))
    if name not in library.KNOWN:
        return EXTERNAL if file.expressions[receiver][0] == facts.BUILTIN else ()
    receivers = evaluator.values(file, receiver)
    return distinct(
        [each for one in receivers for each in _built_in(evaluator, file, one, name, block)]
    )


def _built_in(
    evaluator: Evaluator, file: FileFacts, receiver: Value, name: str, block: int
) -> Values:
    """The result of a method that Ruby or Rails gives the receiver."""
    if name == "new" and (made := instances(evaluator, (receiver,))):
        return made
    if name == "class":
        return classes_of((receiver,))
    if name in library.SAME_OBJECT:
        return (receiver,)
    if name in library.BLOCK_RESULT:
        return evaluator.values(file, block)
    holder = messages.holder_of(evaluator, receiver)
    kind, items = holder[:-1], items_of(evaluator, (receiver,))
    if holder.endswith(marks.SINGLETON):
        items = instances(evaluator, (receiver,))
        if name in ("instance", "allocate"):
            return items
        if not _is_model(evaluator, holder):
            return ()
        kind = marks.RELATION
    match library.RESULTS.get(kind, {}).get(name):
        case library.ITEM:
            return items
        case library.SAME:
            return container(evaluator, kind, items)
        case library.ARRAY:
            return container(evaluator, "Array", items)
        case library.MAPPED:
            return container(evaluator, "Array", evaluator.values(file, block))
    return EXTERNAL if receiver in EXTERNAL or kind == "String" else ()


def _is_model(evaluator: Evaluator, holder: str) -> bool:
    """A class of the project with a library's class above it is taken to be an ORM's."""
    return bool(
        {ancestry.LIBRARY, "ActiveRecord::Base."} & {*ancestry.ancestors(evaluator, holder)}
    )


def yielded(evaluator: Evaluator, file: FileFacts, expression: Expression, position: str) -> Values:
    if not expression[2]:
        return ()
    _, name, receiver = file.expressions[expression[2]]
    found: list[Value] = []
    own = _callees(evaluator, file, expression[2])
    for method in own:
        tag = marks.yields(method.key, position)
        if (index := evaluator.reader.export(method.file, tag)) is not None:
            found += substitute(evaluator.values(method.file, index), method.bindings)
    for each in () if own else evaluator.values(file, receiver):
        holder = messages.holder_of(evaluator, each)
        if position == marks.BLOCK_SELF:
            found += [each] * (name in library.EVALUATORS)
        elif name in library.YIELD_THEMSELVES:
            found += [each] * (position == "0")
        elif holder.endswith(marks.SINGLETON):
            is_record = (
                position == "0" and name in library.YIELD_RECORDS and _is_model(evaluator, holder)
            )
            found += instances(evaluator, (each,)) if is_record else ()
        elif int(position) in library.item_positions(holder[:-1], name):
            found += items_of(evaluator, (each,))
    return distinct(found)


def _callees(evaluator: Evaluator, file: FileFacts, member: int) -> list[Named]:
    """The methods that receive a call's arguments and block."""
    found = evaluator.meaning(file, member)
    _, name, receiver = file.expressions[member]
    if name == "new":
        made = instances(evaluator, evaluator.values(file, receiver))
        found += tuple(
            each for one in made for each in messages.methods(evaluator, file, one, "initialize")
        )
    return [each for each in found if type(each) is Named]


def passed(evaluator: Evaluator, file: FileFacts, slot: str, key: str) -> Values:
    """What the known callers of a method pass in one position or under one keyword."""

    def work(evaluator: Evaluator) -> Values:
        method = evaluator.reader.definition(file, key)
        if method is None:
            return ()
        found: list[Value] = []
        for caller, index in _calls_named_like(evaluator, method):
            member, *arguments = caller.expressions[index][2:]
            argument = _argument(caller, arguments, slot)
            if argument and any(
                each.id == method.id for each in _callees(evaluator, caller, member)
            ):
                found += evaluator.values(caller, argument)
        return _settled(distinct(found))

    return evaluator.answer(
        (f"ruby passed {slot}", "", f"{file.path} {key}"), (), work, _CALLER_STEPS
    )


def _calls_named_like(evaluator: Evaluator, method: Named) -> list[tuple[FileFacts, int]]:
    names = [method.definition.name + "=" * (method.definition.kind == "property")]
    if names == ["initialize"]:
        owner = evaluator.reader.definition(method.file, method.definition.parent)
        holder = messages.holder_of(evaluator, Instance(owner)) if owner else "#"
        holders = (holder, *ancestry.heirs(evaluator, holder))
        names = list(dict.fromkeys(marks.last_name(each[:-1]) for each in holders))
    return [
        each
        for name in names
        for each in offered(evaluator.reader, marks.passes(name), MAX_CALLING_FILES)
    ]


def _argument(caller: FileFacts, arguments: list[int], slot: str) -> int:
    for position, index in enumerate(arguments):
        operator, label, *_ = caller.expressions[index]
        if slot == (label if operator == facts.LABELLED else str(position)):
            return index
    return facts.UNKNOWN


def _settled(values: Values) -> Values:
    """A caller's `self` is not the callee's, so it becomes a plain value of its class."""
    found: list[Value] = []
    for each in values:
        if type(each) is Variable:
            found += classes_of(each.bound) if each.is_class else each.bound
        else:
            found.append(each)
    return distinct(found)


def field(evaluator: Evaluator, file: FileFacts, expression: Expression, name: str) -> Values:
    """All that the class and its ancestors assign to an instance variable, or else its heirs."""
    found: list[Value] = []
    for own in evaluator.values(file, expression[2]):
        if holder := messages.holder_of(evaluator, own):
            found += _assigned(evaluator, holder, name)
    return distinct(found)


def _assigned(evaluator: Evaluator, holder: str, name: str) -> Values:
    def within(evaluator: Evaluator, holders: tuple[str, ...]) -> list[Value]:
        assigned = (
            pair
            for each in holders
            if each
            for pair in ancestry.offers(evaluator, marks.member(each, name))
        )
        return [value for pair in assigned for value in evaluator.values(*pair)]

    def work(evaluator: Evaluator) -> Values:
        found = within(evaluator, ancestry.ancestors(evaluator, holder))
        return distinct(found or within(evaluator, ancestry.heirs(evaluator, holder)))

    return evaluator.answer(("ruby field", "", holder + name), (), work)
