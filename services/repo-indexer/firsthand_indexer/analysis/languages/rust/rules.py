"""What Rust's paths mean, under one repository's Cargo.toml files."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Expression, FileFacts
from firsthand_indexer.analysis.resolver import calls
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import distinct
from firsthand_indexer.analysis.resolver.guesses import MAX_CANDIDATES, MAX_NAMESAKES
from firsthand_indexer.analysis.resolver.index import ancestors
from firsthand_indexer.analysis.resolver.language import Rules
from firsthand_indexer.analysis.resolver.values import EXTERNAL, Instance, Named, Value, Values

from . import crates, impls, inference, marks, methods, modules

_STANDARD = frozenset({"std", "core", "alloc", "proc_macro", "test"})
_PRIMITIVES = frozenset(
    {"bool", "char", "str", "f32", "f64", "usize", "isize"}
    | {f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64, 128)}
)
_VARIANTS = {"Some": "Option", "None": "Option", "Ok": "Result", "Err": "Result"}
_TABLES = (marks.TYPE, marks.VALUE, marks.MACRO)


def configure(configs: Mapping[str, str]) -> Rules:
    return RustRules(crates.packages(configs))


@dataclass(frozen=True)
class RustRules(Rules):
    packages: Mapping[str, crates.Crates]

    def special(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
        kind, *words = expression[1].split("\t")
        if kind not in (marks.NAME, marks.PATH):
            return _SPECIALS[kind](evaluator, file, expression, *words)
        table, name = words
        find = self._name if kind == marks.NAME else _path
        if table != marks.ANY:
            return find(evaluator, file, expression, table, name)
        found = [
            each for table in _TABLES for each in find(evaluator, file, expression, table, name)
        ]
        return distinct([each for each in found if each not in EXTERNAL] or found)

    def _name(
        self, evaluator: Evaluator, file: FileFacts, expression: Expression, table: str, name: str
    ) -> Values:
        """Unknown, and not external, unless the name is known to be the library's."""
        scopes = [
            v for at in expression[2:] for v in evaluator.meaning(file, at) if type(v) is Named
        ]
        if name in ("self", "super", "crate"):
            return _relative(evaluator, scopes[-1], name)
        for scope in scopes:
            if found := modules.look_up(evaluator, scope, table, name):
                return found
        if table == marks.MACRO:
            return modules.macros(evaluator, scopes[-1], name)
        if table == marks.TYPE and name[:1].islower():
            return self._crate(evaluator, scopes[-1], name)
        found = evaluator.builtin(marks.entry(_VARIANTS.get(name, ""), table, name))
        return () if found is EXTERNAL else found

    def _crate(self, evaluator: Evaluator, module: Named, name: str) -> Values:
        folder = next((each for each in ancestors(module.path) if each in self.packages), "")
        root = self.packages.get(folder, {}).get(name)
        if root and (library := modules.module_at(evaluator.reader, root)):
            return (library,)
        if root == "" or name in _STANDARD or name in _PRIMITIVES:
            return EXTERNAL
        # An `extern crate` of the root, or in the 2015 edition, any module there.
        return modules.look_up(evaluator, modules.lineage(evaluator, module)[-1], marks.TYPE, name)

    def derivation(self, evaluator: Evaluator, file: FileFacts, index: int, target: Named) -> str:
        if file.expressions[index][1].startswith(marks.PART):
            return "type"
        return super().derivation(evaluator, file, index, target)

    def is_outside(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> bool:
        """Unless a trait of the project may add the name to a library's type."""
        if expression[1] == marks.CHOSEN:
            expression = file.expressions[expression[2]]
        kind, *words = expression[1].split("\t")
        if expression[0] != facts.SPECIAL or kind not in (marks.NAME, marks.PATH):
            return False
        return kind == marks.NAME or not any(methods.traits_with(evaluator, file, words[1]))

    def guesses(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> list[Named]:
        """A path that leads nowhere, as into a macro's module, may mean a function of its name."""
        if expression[0] != facts.SPECIAL:
            found = super().guesses(evaluator, file, expression)
            return [each for each in found if methods.is_method(each.definition)]
        if expression[1] == marks.CHOSEN:
            expression = file.expressions[expression[2]]
        kind, table, name = [*expression[1].split("\t"), "", ""][:3]
        if table != marks.VALUE:
            return []
        if kind == marks.PATH and (
            owners := evaluator.instances(evaluator.meaning(file, expression[2]))
        ):
            return [item for item, _ in methods.items(evaluator, owners, name, methods.is_value)]
        named = evaluator.reader.named(file.language, name, MAX_NAMESAKES)
        found = [
            each
            for each in named
            if each.definition.kind in ("function", "method")[: 1 + (kind == marks.PATH)]
        ]
        return found if len(found) <= MAX_CANDIDATES else []


def _relative(evaluator: Evaluator, module: Named, keyword: str) -> Values:
    if keyword == "self":
        return (module,)
    above = modules.lineage(evaluator, module)
    return tuple(above[1:2] if keyword == "super" else above[-1:])


def _path(
    evaluator: Evaluator, file: FileFacts, expression: Expression, table: str, name: str
) -> Values:
    owners, found = evaluator.meaning(file, expression[2]), list[Value]()
    if owners == EXTERNAL:
        is_type = file.expressions[expression[2]][1].rpartition("\t")[2][:1].isupper()
        if is_type and table == marks.VALUE:
            return methods.extension(evaluator, file, [owners], name, methods.is_value) or owners
        # A library's `HashMap` or `Result` is taken to be like the standard one.
        return evaluator.builtin(marks.entry("", table, name))
    for each in owners:
        if type(each) is Named and each.definition.kind in modules.MODULE_KINDS:
            found += _in_module(evaluator, each, table, name)
    if found or table == marks.MACRO:
        return distinct(found)
    types = _types(evaluator, owners)
    for each in types:
        if type(each) is Instance and each.of.definition.kind == "enum":
            found += modules.look_up(evaluator, each.of.bound(()), table, name)
    if found or not types:
        return distinct(found)
    wanted = methods.is_type if table == marks.TYPE else methods.is_value
    if items := methods.items(evaluator, types, name, wanted):
        return methods.settled(evaluator, file, items)
    if extended := methods.extension(evaluator, file, [types], name, wanted):
        return extended
    is_outside = all(each in EXTERNAL or methods.prelude_name(evaluator, each) for each in types)
    return methods.universal(evaluator, types, name) or (EXTERNAL if is_outside else ())


def _types(evaluator: Evaluator, owners: Values) -> Values:
    """Values of the types that a path's prefix names. A call's arguments settle their variables."""
    found: list[Value] = []
    for each in owners:
        if type(each) is not Named:
            found.append(each)
        elif each.definition.kind in facts.CLASS_KINDS:
            found.append(Instance(each))
        elif each.definition.kind == "type":
            found += evaluator.value_of(each)
    return tuple(found)


def _in_module(evaluator: Evaluator, module: Named, table: str, name: str) -> Values:
    if name in ("self", "super"):
        return _relative(evaluator, module, name)
    found = modules.look_up(evaluator, module, table, name)
    if not found and table == marks.MACRO and modules.parent(evaluator, module) is None:
        return modules.macros(evaluator, module, name)
    return found


def _chosen(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    """`Trait::method(a)` is the method of `a`'s type, and `A::from(b)` the one that takes a `b`."""
    _, _, callee, argument = expression
    found, (_, text, prefix) = evaluator.meaning(file, callee), file.expressions[callee]
    name, owners = text.rpartition("\t")[2], evaluator.meaning(file, prefix)
    owner = owners[0] if owners else None
    if type(owner) is Named and owner.definition.kind == "trait":
        for level in methods.derefs(evaluator, evaluator.values(file, argument)):
            items = methods.items(evaluator, level, name, methods.is_method)
            if own := [item for item, trait in items if impls.names(trait or (), owner)]:
                return tuple(own)
        return found
    items = methods.items(evaluator, _types(evaluator, owners), name, methods.is_value)
    if found and not any(trait for _, trait in items):
        return found
    given = evaluator.values(file, argument)
    fitting = [item for item, _ in items if _takes(evaluator, item, given)]
    return (fitting[0],) if len(fitting) == 1 else found


def _takes(evaluator: Evaluator, function: Named, argument: Values) -> bool:
    return impls.fits(evaluator, calls.parameter(evaluator, (function,), 0), argument, {})


_SPECIALS: dict[str, Callable[..., Values]] = {
    marks.FILE: lambda ev, file, e, *words: modules.loaded(ev.reader, file, *words),
    marks.APPLIED: inference.applied,
    marks.CALL: inference.call,
    marks.CHOSEN: _chosen,
    marks.PART: inference.part,
    marks.ASSOCIATED: lambda ev, file, e, name: methods.associated_type(
        ev, ev.values(file, e[2]), name
    ),
    marks.TRIED: lambda ev, file, e: inference.tried(ev, ev.values(file, e[2])),
    marks.AWAITED: lambda ev, file, e: inference.awaited(ev, ev.values(file, e[2])),
    marks.MERGED: inference.merged,
    marks.FILLED: inference.filled,
}
