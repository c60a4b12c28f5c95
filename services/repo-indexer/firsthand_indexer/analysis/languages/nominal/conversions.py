"""How well a value of one type fits where another is wanted."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import substitute
from firsthand_indexer.analysis.resolver.values import Instance, Named, Value, Values, Variable

from . import marks, members, signatures, types

# MAYBE is for a type that is unknown, or whose ancestors are. From CONVERTED on, a fit is certain.
NO, MAYBE, CONVERTED, SUBTYPE, EXACT = range(5)

# How far into type arguments and bounds two types are compared.
_MAX_DEPTH = 3
_STRUCTURES = (marks.FUNCTION_TYPE, marks.TUPLE_TYPE, types.ARRAY, types.STRING)
# All that a value of a final type may be besides: an interface, as C# and the JDK name them.
_INTERFACE = re.compile(r"I[A-Z]|\w+able$")


@dataclass(frozen=True, slots=True)
class Conversions:
    evaluator: Evaluator
    language: str  # The call's.
    free: Collection[str]  # The type variables that the call may choose.

    def fit(self, given: Values, wanted: Values, depth: int = 0) -> int:
        if not types.is_known(given) or not types.is_known(wanted) or depth > _MAX_DEPTH:
            return MAYBE
        target = wanted[0]
        if type(target) is Variable:
            return self._to_variable(given, target, depth)
        assert type(target) is Instance
        return max(self._to_class(each, target, depth) for each in given)

    def _to_variable(self, given: Values, wanted: Variable, depth: int) -> int:
        if any(type(each) is Variable and each.name == wanted.name for each in given):
            return EXACT
        if wanted.name not in self.free:
            return MAYBE
        # C# compares overloads after it has inferred their variables, and the JVM's before.
        best = EXACT if self.language == marks.CSHARP else SUBTYPE
        worst = min((self.fit(given, (each,), depth + 1) for each in wanted.bound), default=best)
        # Nor do its constraints often tell two overloads apart.
        return best if worst >= (MAYBE if self.language == marks.CSHARP else CONVERTED) else worst

    def _to_class(self, given: Value, wanted: Instance, depth: int) -> int:
        evaluator = self.evaluator
        name, wanted_name = types.name_of(evaluator, (given,)), types.name_of(evaluator, (wanted,))
        if wanted_name == types.TOP:
            is_boxed = name in types.BOXES and self.language == marks.JAVA
            return EXACT if name == types.TOP else CONVERTED if is_boxed else SUBTYPE
        if wanted_name == "ValueType":
            return SUBTYPE if types.is_struct(evaluator, given) and name != types.NULLABLE else NO
        if name == marks.NULL_TYPE:
            return NO if types.is_struct(evaluator, wanted) else SUBTYPE
        if wanted_name == types.NULLABLE != name:
            return NO if depth else min(SUBTYPE, self.fit((given,), wanted.of.bindings[0][1]))
        if type(given) is Variable:
            bounds = given.bound or types.known(evaluator, types.TOP)
            return min(SUBTYPE, self.fit(bounds, (wanted,), depth + 1))
        if type(given) is not Instance:
            return MAYBE
        if name == types.ARRAY and wanted_name == "Iterable" and self.language == marks.JAVA:
            return NO  # The prelude makes it one only so that a loop finds its items.
        if seen := types.seen_as(evaluator, given, wanted.of):
            best = EXACT if types.is_same(given.of, wanted.of) else SUBTYPE
            return min(best, self._arguments(seen, wanted.of, depth))
        if other := types.BOXES.get(name) or types.PRIMITIVES.get(name):
            boxed = types.known(evaluator, other)[0]
            return CONVERTED if types.seen_as(evaluator, boxed, wanted.of) else NO
        if depth == 0 and self._has_operator(given, wanted):
            return CONVERTED
        return MAYBE if self._may_descend(given, wanted) else NO

    def _arguments(self, given: Named, wanted: Named, depth: int) -> int:
        """Variance is not read, so arguments clash only if neither fits the other."""
        if len(given.bindings) != len(wanted.bindings):
            return NO if wanted.definition.name in _STRUCTURES else MAYBE
        best = EXACT
        for (_, one), (_, other) in zip(given.bindings, wanted.bindings, strict=True):
            is_chosen = other and type(other[0]) is Variable and other[0].name in self.free
            if not other or (is_chosen and not one):
                continue
            fit = self.fit(one, other, depth + 1)
            if fit == NO and not is_chosen and self.fit(other, one, depth + 1) >= CONVERTED:
                fit = MAYBE
            best = min(best, fit)
        return best

    def _has_operator(self, given: Instance, wanted: Instance) -> bool:
        if self.language != marks.CSHARP:
            return False
        evaluator = self.evaluator
        for owner in (wanted.of, given.of):
            for each in members.methods(evaluator, owner, marks.IMPLICIT_OPERATOR):
                result = signatures.declared_result(evaluator, each.target)
                source = each.parameters[0].values if each.parameters else ()
                source, result = (substitute(v, each.target.bindings) for v in (source, result))
                if min(self.fit((given,), source, 1), self.fit(result, (wanted,), 1)) >= CONVERTED:
                    return True
        return False

    def _may_descend(self, given: Instance, wanted: Instance) -> bool:
        """Whether ancestors that the project does not show may lead from one to the other."""
        evaluator = self.evaluator
        name, wanted_name = types.name_of(evaluator, (given,)), types.name_of(evaluator, (wanted,))
        if name == marks.FUNCTION_TYPE and signatures.function_of(evaluator, (wanted,)):
            return True
        if not wanted_name or name == types.TOP or types.is_struct(evaluator, wanted):
            return False
        classes = evaluator.lineage(given.of).classes
        has_foreign = any(each.definition.flags & marks.FOREIGN for each in classes)
        if wanted_name in _STRUCTURES:
            # A library's delegate or functional interface is known by its name alone.
            return wanted_name == marks.FUNCTION_TYPE and has_foreign
        if wanted.of.definition.flags & marks.FOREIGN:
            if name in _STRUCTURES or types.is_struct(evaluator, given):
                return bool(_INTERFACE.match(wanted_name))
            return types.is_open(evaluator, given.of)
        return has_foreign and name not in _STRUCTURES
