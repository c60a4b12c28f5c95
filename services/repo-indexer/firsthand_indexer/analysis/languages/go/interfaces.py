"""Implicit interfaces: a type implements each interface whose methods it has."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Definition, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.values import Named
from firsthand_indexer.model import symbols
from firsthand_indexer.model.symbols import Edge, symbol_id

from . import marks
from .packages import folder_of, is_test_file, siblings_offer

_DERIVATION = "structure"


class _Method(NamedTuple):
    named: Named
    spelling: str  # Its name with its parameter and result types.


def implicit_edges(evaluator: Evaluator, file: FileFacts) -> Iterator[Edge]:
    """From a file's types to their interfaces, and from its methods to the interfaces' own."""
    satisfied: dict[str, dict[Named, dict[str, _Method]]] = {}
    for each in file.definitions:
        is_type = each.kind == "struct" or (each.kind == "type" and each.bases)
        if each.flags & facts.LOCAL or not (is_type or each.kind == "method"):
            continue
        type_name = each.key.partition(".")[0]
        if type_name not in satisfied:
            of = next(iter(evaluator.rules.free_name(evaluator, file, type_name)), None)
            satisfied[type_name] = _interfaces(evaluator, of) if type(of) is Named else {}
        if is_type:
            targets = [interface.id for interface in satisfied[type_name]]
        else:
            needs = satisfied[type_name].values()
            targets = [need[each.name].named.id for need in needs if each.name in need]
        kind = symbols.IMPLEMENTS if is_type else symbols.OVERRIDES
        yield from (_edge(file, each, target, kind) for target in sorted(set(targets)))


def _edge(file: FileFacts, source: Definition, target: str, kind: str) -> Edge:
    place = (source.line, source.column)
    confidence = symbols.CONFIDENCE[_DERIVATION]
    return Edge(symbol_id(file.path, source.key), target, kind, *place, _DERIVATION, confidence)


def _interfaces(evaluator: Evaluator, of: Named) -> dict[Named, dict[str, _Method]]:
    """The interfaces that a type satisfies, each with the methods that it asks for."""
    if of.definition.kind == "interface":
        return {}
    methods = _method_set(evaluator, of)
    found: dict[Named, dict[str, _Method]] = {}
    names = list(_subsets(evaluator, sorted(methods)))
    for name in names:  # It grows: an interface may consist of others alone.
        for interface in _needing(evaluator, name):
            if is_test_file(interface.path) and folder_of(interface.path) != folder_of(of.path):
                continue
            needs = _method_set(evaluator, interface)
            if needs and _satisfies(evaluator, methods, interface, needs):
                found[interface] = needs
                if interface.definition.name not in names:
                    names.append(interface.definition.name)
    return found


def _subsets(evaluator: Evaluator, methods: list[str]) -> Iterator[str]:
    """The sets of a type's methods that an interface may declare.

    A set is extended only while some interface begins so. Comparing a type with every interface
    that shares one method with it, such as `Close`, would take quadratic time.
    """
    pending = [("", 0)]
    while pending:
        start, first = pending.pop()
        for place in range(first, len(methods)):
            yield (names := f"{start}{methods[place]}")
            if evaluator.reader.is_provided(marks.needing_more(names)):
                pending.append((f"{names} ", place + 1))


def _satisfies(
    evaluator: Evaluator, methods: dict[str, _Method], interface: Named, needs: dict[str, _Method]
) -> bool:
    # A generic interface spells its types with variables, so only their number is compared.
    is_generic = bool(evaluator.type_parameters(interface))
    for name, need in needs.items():
        have = methods.get(name)
        if have is None:
            return False
        if not name[0].isupper() and folder_of(have.named.path) != folder_of(need.named.path):
            return False
        same_count = have.spelling.count(",") == need.spelling.count(",")
        if have.spelling != need.spelling and not (is_generic and same_count):
            return False
    return True


def _needing(evaluator: Evaluator, name: str) -> Iterator[Named]:
    reader = evaluator.reader
    for path in reader.providers(marks.needing(name)):
        file = reader.file(path)
        listed = file and reader.export(file, marks.needing(name))
        if file and listed:
            for index in file.expressions[listed][2:]:
                yield from (each for each in evaluator.meaning(file, index) if type(each) is Named)


def _method_set(evaluator: Evaluator, of: Named) -> dict[str, _Method]:
    """A type's methods by name, with those that embedding promotes."""
    classes = evaluator.lineage(of).classes
    # `type A B` has B's fields, but none of its methods.
    holders = classes[:1] if of.definition.kind == "type" else classes
    methods: dict[str, _Method] = {}
    for holder in holders:
        listings = siblings_offer(evaluator.reader, holder.file, marks.methods_of(holder.key))
        for file, listed in listings:
            for entry in file.expressions[listed][2:]:
                for named in evaluator.meaning(file, entry):
                    if type(named) is Named:
                        method = _Method(named, file.expressions[entry][1])
                        methods.setdefault(named.definition.name, method)
    return methods
