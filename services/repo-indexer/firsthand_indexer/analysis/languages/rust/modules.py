"""Rust's tree of modules, and what a name means in one. A module is a definition like any other."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname, join, normpath

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.generics import distinct
from firsthand_indexer.analysis.resolver.index import Reader
from firsthand_indexer.analysis.resolver.offers import exported, nearest, offered
from firsthand_indexer.analysis.resolver.values import Named, Value, Values

from . import marks

MODULE_KINDS = frozenset({"module", "namespace"})
_ROOT_FILES = ("lib.rs", "main.rs")


def module_at(reader: Reader, *paths: str) -> Named | None:
    """The module of the first of these files that exists."""
    file = next(filter(None, map(reader.file, paths)), None)
    return reader.definition(file, "") if file else None


def loaded(reader: Reader, file: FileFacts, name: str, inline: str, location: str) -> Values:
    """The module of `mod name;`. A crate's root has its modules beside it, whatever its name."""
    folder, stem = dirname(file.path), file.path.removesuffix(".rs")
    is_root = file.path.rpartition("/")[2] in ("mod.rs", *_ROOT_FILES) or (location and not inline)
    endings = [location] if location else [f"{name}.rs", f"{name}/mod.rs"]
    folders = (folder,) if is_root else (stem, folder)
    paths = (normpath(join(each, inline, ending)) for each in folders for ending in endings)
    module = module_at(reader, *(path for path in paths if path != file.path))
    return (module,) if module else ()


def parent(evaluator: Evaluator, module: Named) -> Named | None:
    while module.key:
        above = evaluator.reader.definition(module.file, module.definition.parent)
        if above is None or above.definition.kind in MODULE_KINDS:
            return above
        module = above
    found: list[Named] = evaluator.answer(
        ("rust parent", "", module.path), [], lambda ev: _declarers(ev, module)
    )
    return found[0] if found else None


def _declarers(evaluator: Evaluator, module: Named) -> list[Named]:
    stem = module.path.removesuffix("/mod.rs").removesuffix(".rs")
    found = []
    for file, index in offered(evaluator.reader, marks.loads(stem.rpartition("/")[2])):
        scope, child = file.expressions[index][2:]
        if module in evaluator.meaning(file, child):
            found += [each for each in evaluator.meaning(file, scope) if type(each) is Named]
    folder = dirname(stem)
    is_source = "/src/" in f"/{folder}/" and not folder.endswith("/bin")
    if not found and is_source and not f"/{module.path}".endswith(("/lib.rs", "/main.rs")):
        # A macro may declare it, and then its place tells.
        paths = (f"{folder}.rs", *(f"{folder}/{each}" for each in ("mod.rs", *_ROOT_FILES)))
        found += filter(None, [module_at(evaluator.reader, *paths)])
    return nearest(module.file, found)


def lineage(evaluator: Evaluator, module: Named) -> list[Named]:
    """A module and those above it. The last is its crate's root."""
    found = [module]
    while (above := parent(evaluator, found[-1])) and above not in found:
        found.append(above)
    return found


def look_up(evaluator: Evaluator, scope: Named, table: str, name: str) -> Values:
    """A scope's own item, else its import, else what the nearest of its globs brings."""

    def work(evaluator: Evaluator) -> Values:
        level, seen = [scope], {scope}
        while level:
            if found := [v for each in level for v in _own(evaluator, scope, each, table, name)]:
                return distinct(found)
            sources = (
                source
                for each in level
                for index in _visible(evaluator, scope, each, marks.globs(each.key))
                for source in evaluator.meaning(each.file, index)
            )
            level = [
                new for new in dict.fromkeys(sources) if type(new) is Named and new not in seen
            ]
            seen.update(level)
        return ()

    return evaluator.answer((f"rust {table} {scope.key}", scope.path, name), (), work)


def _own(evaluator: Evaluator, asker: Named, scope: Named, table: str, name: str) -> Values:
    file, found = scope.file, list[Value]()
    for index in _visible(evaluator, asker, scope, marks.entry(scope.key, table, name)):
        found += evaluator.meaning(file, index)
    if not found:
        for index in _visible(evaluator, asker, scope, marks.entry(scope.key, marks.IMPORT, name)):
            operator, text, *operands = file.expressions[index]
            if operator == facts.SPECIAL:
                kind, own_table, last = text.split("\t")
                if own_table in (table, marks.ANY):
                    in_table = (operator, f"{kind}\t{table}\t{last}", *operands)
                    found += evaluator.rules.special(evaluator, file, in_table)
    return distinct(found)


def _visible(evaluator: Evaluator, asker: Named, scope: Named, export: str) -> Iterator[int]:
    """A private name is seen only from its own module and those below it."""
    for index in exported(evaluator.reader, scope.file, export):
        _, visibility, meaning = scope.file.expressions[index]
        if visibility or scope is asker or scope in lineage(evaluator, asker):
            yield meaning


def macros(evaluator: Evaluator, module: Named, name: str) -> Values:
    """A `macro_rules!` that no `use` names: this crate's nearest, or else an exported one."""
    root = lineage(evaluator, module)[-1]
    own, others = [], []
    for file, index in offered(evaluator.reader, marks.macro(name)):
        for each in evaluator.meaning(file, index):
            if type(each) is Named and not each.definition.flags & facts.LOCAL:
                if lineage(evaluator, each)[-1] == root:
                    own.append(each)
                elif file.expressions[index][1]:
                    others.append(each)
    return tuple(nearest(module.file, own or others))
