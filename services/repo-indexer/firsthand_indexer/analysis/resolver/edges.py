"""Turns one file's definitions into symbols, and its sites into edges."""

from __future__ import annotations

import re
from collections.abc import Iterator
from operator import attrgetter

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import CALLABLE_KINDS, CLASS_KINDS, FileFacts
from firsthand_indexer.model import symbols as graph
from firsthand_indexer.model.symbols import CONFIDENCE, Edge, Resolution, Symbol, symbol_id

from .evaluator import Evaluator, as_types, as_values
from .guesses import is_outside, may_be_anyones, returned_from_outside
from .values import EXTERNAL, External, Instance, Module, Named, Value, Variable

# A receiver that may be of more types than this makes each of their members only a guess.
MAX_RESOLVED_RECEIVERS = 2

_REPEAT_MARK = re.compile(r"#\d+")
_PLACE = attrgetter("line", "column")
_RUNNABLE_KINDS = CALLABLE_KINDS | CLASS_KINDS

# An edge without its place: target, kind, derivation and confidence.
_Link = tuple[str, str, str, float]


def resolve(file: FileFacts, evaluator: Evaluator) -> Resolution:
    symbols = _symbols(file, evaluator.rules.module_name(evaluator.reader, file))
    edges: list[Edge] = []
    marks: list[int] = []
    known: dict[tuple[int, int], tuple[list[_Link], int]] = {
        (facts.LOCAL_SITE, facts.UNKNOWN): ([], graph.SETTLED)
    }
    for site, expression, owner, line, column in file.sites():
        outcome = known.get((site, expression))
        if outcome is None:
            links = _links(evaluator, file, site, expression)
            outcome = known[site, expression] = links, _status(evaluator, file, expression, links)
        links, status = outcome
        # `mark` and `Edge(...)`, spelled out: this runs for every name in every file.
        marks.append(line << 32 | column << 2 | status)
        for target, kind, derivation, confidence in links:
            edge = (symbols[owner].id, target, kind, line, column, derivation, confidence)
            edges.append(tuple.__new__(Edge, edge))
    implied = [*_overrides(evaluator, file), *evaluator.rules.more_edges(evaluator, file)]
    edges += implied
    marks += graph.marks_of(implied)
    marks += (graph.mark(each.line, each.column, graph.SETTLED) for each in symbols[1:])
    edges.sort(key=_PLACE)
    in_order = sorted(symbols[1:], key=_PLACE)
    reads = evaluator.reader.reads()
    return Resolution(file.path, (symbols[0], *in_order), tuple(edges), reads, marks)


def _status(evaluator: Evaluator, file: FileFacts, index: int, links: list[_Link]) -> int:
    if not links:
        return graph.SETTLED if is_outside(evaluator, file, index) else graph.OPEN
    if evaluator.rules.may_mean_more(file, file.expressions[index]):
        return graph.OPEN
    return graph.LINKED if any(link[3] >= graph.RESOLVED for link in links) else graph.OPEN


def _links(evaluator: Evaluator, file: FileFacts, site: int, index: int) -> list[_Link]:
    meanings, expression = evaluator.meaning(file, index), file.expressions[index]
    if (meanings is EXTERNAL or not meanings) and may_be_anyones(evaluator, file, expression):
        evaluator.reader.leave_unresolved(file.language, expression[1])
    if meanings is EXTERNAL:
        is_call = site == facts.CALL_SITE
        targets = returned_from_outside(evaluator, file, expression) if is_call else ()
        return [
            (target.id, graph.CALLS, "name", graph.SHARED_NAME_CONFIDENCE) for target in targets
        ]
    if site == facts.INDIRECT_SITE:
        is_function = any(
            type(m) is Named and m.definition.kind in CALLABLE_KINDS for m in meanings
        )
        site = facts.CALL_SITE if is_function else facts.REFERENCE_SITE
    kind = facts.SITE_KINDS[site]
    if not meanings:
        return _guesses(evaluator, file, site, index)
    if site in (facts.TYPE_SITE, facts.INHERIT_SITE, facts.IMPLEMENT_SITE):
        meanings = as_types(meanings)
    elif site != facts.IMPORT_SITE and (site, expression[0]) != (facts.CALL_SITE, facts.SPECIAL):
        meanings = as_values(meanings)
    if len(meanings) > 1 or site == facts.CALL_SITE:
        # A CommonJS module is both itself and the value that it exports.
        others = tuple(each for each in meanings if type(each) is not Module)
        meanings = others if others or site == facts.CALL_SITE else meanings
    links: dict[str, _Link] = {}
    for meaning in meanings:
        target = _target(evaluator, meaning, site)
        if target is None or target.id in links:
            continue
        derivation = _derivation(evaluator, file, site, index, target)
        if derivation == "alias" and site != facts.CALL_SITE:
            continue
        if meaning is not meanings[0] and _is_fallback(evaluator, file, index, meanings[0]):
            derivation = "alternative"
        links[target.id] = (target.id, kind, derivation, CONFIDENCE[derivation])
        if site == facts.CALL_SITE and (aliased := _aliased(evaluator, target)):
            # A site that spells one name is resolved to one definition of that name.
            is_rival = aliased.definition.name == target.definition.name
            derivation = "alternative" if is_rival else "alias"
            links.setdefault(aliased.id, (aliased.id, kind, derivation, CONFIDENCE[derivation]))
    if site != facts.CALL_SITE and evaluator.language.has_unions:
        return list(links.values())
    if len(links) > MAX_RESOLVED_RECEIVERS and all(link[2] == "type" for link in links.values()):
        return [(target, kind, "alternative", CONFIDENCE["alternative"]) for target in links]
    return list(links.values())


def _target(evaluator: Evaluator, meaning: Value, site: int) -> Named | None:
    """The project's definition that a meaning is, if it is one."""
    if type(meaning) is Module:
        file = evaluator.reader.file(meaning.path)
        return evaluator.reader.definition(file, "") if file else None
    if type(meaning) is Variable and meaning.is_class and site == facts.CALL_SITE:
        meaning = next((each.of for each in meaning.bound if type(each) is Instance), meaning)
    return meaning if type(meaning) is Named and meaning.file is not evaluator.prelude else None


def _is_fallback(evaluator: Evaluator, file: FileFacts, index: int, first: Value) -> bool:
    """Whether a name is a library's where that can be imported, and only else the project's."""
    if type(first) is not External and not (
        type(first) is Named and first.file is evaluator.prelude
    ):
        return False
    operator, _, *operands = file.expressions[index]
    owners = evaluator.values(file, operands[0]) if operator == facts.MEMBER else ()
    return all(type(owner) is Module for owner in owners)


def _aliased(evaluator: Evaluator, target: Named) -> Named | None:
    """The one function or class that a variable is another name for."""
    if target.definition.kind in _RUNNABLE_KINDS:
        return None
    values = evaluator.value_of(target)
    only = values[0] if len(values) == 1 else None
    if type(only) is not Named or only.file is evaluator.prelude:
        return None
    return only if only.definition.kind in _RUNNABLE_KINDS else None


def _derivation(evaluator: Evaluator, file: FileFacts, site: int, index: int, target: Named) -> str:
    if site == facts.FIXTURE_SITE:
        return "fixture"
    expression = file.expressions[index]
    if expression[0] in (facts.UNION, facts.FIRST):
        expression = file.expressions[expression[2]]
    if file.expressions[index][0] == facts.SPECIAL:
        return evaluator.rules.derivation(evaluator, file, index, target)
    by_place = "scope" if target.file is file else "import"
    if expression[0] in (facts.DEFINITION, facts.FREE, facts.MODULE, facts.SPECIAL, facts.UNION):
        return by_place
    if expression[0] != facts.MEMBER:
        return "type"
    owners = evaluator.values(file, expression[2])
    if any(type(owner) is Module for owner in owners):
        return by_place
    # Ruby's `a.b = c` calls `b=`, which an accessor named `b` defines.
    if target.definition.name not in (expression[1], expression[1].removesuffix("=")):
        return "alias"
    receiver = file.expressions[expression[2]]
    if receiver[0] == facts.CLASS_OF:
        receiver = file.expressions[receiver[2]]
    if receiver[0] in (facts.SELF, facts.SUPER):
        is_own = target.file is file and target.definition.parent == receiver[1]
        return "self" if is_own else "inheritance"
    return by_place if all(type(owner) is Named for owner in owners) else "type"


def _guesses(evaluator: Evaluator, file: FileFacts, site: int, index: int) -> list[_Link]:
    if site not in (facts.CALL_SITE, facts.REFERENCE_SITE):
        return []
    expression = file.expressions[index]
    if site == facts.CALL_SITE:
        targets = evaluator.rules.guesses(evaluator, file, expression)
    else:
        targets = evaluator.rules.guessed_references(evaluator, file, expression)
    confidence = CONFIDENCE["name"] if len(targets) == 1 else graph.SHARED_NAME_CONFIDENCE
    return [(target.id, facts.SITE_KINDS[site], "name", confidence) for target in targets]


def _overrides(evaluator: Evaluator, file: FileFacts) -> Iterator[Edge]:
    """From each member to the nearest of its name along each of its class's bases."""
    confidence = CONFIDENCE["inheritance"]
    bases: dict[str, list[Named]] = {}
    for each in file.definitions:
        if each.kind in CLASS_KINDS and each.bases:
            values = (value for index in each.bases for value in evaluator.values(file, index))
            bases[each.key] = [value.of for value in values if type(value) is Instance]
    for each in file.definitions:
        if each.parent not in bases or each.name in evaluator.language.constructors:
            continue
        if each.flags & facts.ASSIGNED:
            continue
        above = (
            found
            for base in bases[each.parent]
            for found in evaluator.rules.overridden(evaluator, file, each, base)
        )
        source = symbol_id(file.path, each.key)
        for target in dict.fromkeys(m.id for m in above if m.file is not evaluator.prelude):
            if target != source:
                yield Edge(
                    source,
                    target,
                    graph.OVERRIDES,
                    each.line,
                    each.column,
                    "inheritance",
                    confidence,
                )


def _symbols(file: FileFacts, module: str) -> list[Symbol]:
    symbols = []
    for each in file.definitions:
        dotted = _REPEAT_MARK.sub("", each.key) if "#" in each.key else each.key
        symbol = Symbol(
            symbol_id(file.path, each.key),
            f"{module}.{dotted}" if module and dotted else module or dotted or each.name,
            each.name if each.key else module.rpartition(".")[2] or each.name,
            each.kind,
            file.path,
            each.line,
            each.column,
            each.start_line,
            each.end_line,
            each.signature,
            each.doc,
            symbol_id(file.path, each.parent) if each.key else "",
            bool(each.flags & facts.TEST),
        )
        symbols.append(symbol)
    return symbols
