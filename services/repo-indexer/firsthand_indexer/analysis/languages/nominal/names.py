"""What a name means at the top of a file: through its imports, its package and the prelude."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from os.path import commonprefix

from firsthand_indexer.analysis.facts import CLASS_KINDS, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.language import Rules
from firsthand_indexer.analysis.resolver.values import Named

from . import marks, types

Levels = tuple[list[Named], ...]  # Nearer ones hide those after them.


@dataclass(frozen=True)
class Projects(Rules):
    """The folders of C# projects, the deepest first, and the `Using` items set in each folder."""

    folders: tuple[str, ...] = ()
    usings: tuple[tuple[str, str], ...] = ()

    def project_of(self, path: str) -> str | None:
        return next((each for each in self.folders if path.startswith(each)), None)


def _projects(evaluator: Evaluator) -> Projects:
    assert isinstance(evaluator.rules, Projects)
    return evaluator.rules


def declared(evaluator: Evaluator, language: str, dotted: str) -> list[Named]:
    """The top-level definitions of a full name, in every file."""
    reader = evaluator.reader
    files = map(reader.file, reader.providers(marks.tag(language, dotted)))
    return [each for file in files for each in types.offered(evaluator, file, dotted)]


def parts(evaluator: Evaluator, named: Named) -> list[Named]:
    """The parts of a partial class. The first, in `A.cs` and not `A.Async.cs`, stands for all."""
    if not named.definition.flags & marks.PARTIAL:
        return [named]

    def work(evaluator: Evaluator) -> list[Named]:
        export = evaluator.reader.export(named.file, marks.partial(named.key))
        project_of = _projects(evaluator).project_of
        own, home = project_of(named.path), f"/{named.definition.name}.cs"
        found = [
            each
            for dotted in marks.lines(named.file, export)
            for each in declared(evaluator, marks.CSHARP, dotted)
            if own is None or project_of(each.path) in (own, None)
        ]
        return sorted(found, key=lambda each: (not each.path.endswith(home), len(each.path)))

    return evaluator.answer(("parts", named.path, named.key), [], work) or [named]


def nearness(file: FileFacts, named: Named) -> tuple[int, bool]:
    """Modules, samples and platforms may each define a name; the one beside a use is meant."""
    shared = len(commonprefix([file.path, named.path]))  # noqa: RUF071 (`jvmTest`, `jvmMain`)
    return -shared, bool(named.definition.flags & marks.PLATFORM)


def the_type(
    evaluator: Evaluator, file: FileFacts, found: list[Named], count: int | None = None
) -> Named | None:
    """The one type among a name's definitions. In C# a number of arguments is part of its name."""
    found = [each for each in found if each.definition.kind in types.TYPE_KINDS]
    if count is not None:
        details = evaluator.reader.details
        found = [each for each in found if len(details(each).type_parameters) == count]
    if not found:
        return None
    nearest = found[0] if len(found) == 1 else min(found, key=lambda each: nearness(file, each))
    return parts(evaluator, nearest)[0]


def children(evaluator: Evaluator, owner: Named, name: str) -> list[Named]:
    """A class's own members of a name. An anonymous class's have keys beside its own."""
    found: list[Named] = []
    for part in parts(evaluator, owner):
        holder = part
        if part.definition.name.startswith(marks.anonymous("")):
            key = part.key.rpartition(".")[0]
            holder = Named(part.path, key, (), part.file, part.definition)
        inside = evaluator.reader.children(holder, name)
        found += (each for each in inside if each.definition.parent == part.key)
    return found


def companion(evaluator: Evaluator, named: Named) -> list[Named]:
    if named.file.language != marks.KOTLIN or named.file is evaluator.prelude:
        return []
    return types.offered(evaluator, named.file, marks.companion(named.key))


def qualified(evaluator: Evaluator, file: FileFacts, dotted: str) -> list[Named]:
    """What an import names: a top-level definition, or a member of one."""
    found = declared(evaluator, file.language, dotted)
    owner, _, name = dotted.rpartition(".")
    if found or not owner.rpartition(".")[2][:1].isupper():
        return found
    return _inside(evaluator, _holders(evaluator, file, owner), name)


def _holders(evaluator: Evaluator, file: FileFacts, dotted: str) -> list[Named]:
    """The class that a static import names, or the Kotlin files that Java sees as that class."""

    def work(evaluator: Evaluator) -> list[Named]:
        found = qualified(evaluator, file, dotted)
        named = the_type(evaluator, file, found)
        if named is None:
            return [each for each in found if each.definition.kind == "module"]
        return [named] if named.definition.kind in CLASS_KINDS else []

    return evaluator.answer(("holders", file.path, dotted), [], work)


def _inside(evaluator: Evaluator, holders: list[Named], name: str) -> list[Named]:
    found: list[Named] = []
    for holder in holders:
        own = children(evaluator, holder, name)
        found += own
        # An import of a nested class may be needed to read the lineage, so that comes second.
        if not any(each.definition.kind in types.TYPE_KINDS for each in own):
            others = (*companion(evaluator, holder), *evaluator.lineage(holder).classes[1:])
            found += (each for other in others for each in children(evaluator, other, name))
    return found


def visible(evaluator: Evaluator, file: FileFacts, namespace: str, name: str) -> Levels:
    """Everything that a name may mean outside any class. The last level is the prelude's."""

    def work(evaluator: Evaluator) -> Levels:
        levels = () if file is evaluator.prelude else _levels(evaluator, file, namespace, name)
        return (*filter(None, levels), types.built_in(evaluator, name.rpartition(".")[2]))

    return evaluator.answer((f"visible {namespace}", file.path, name), (), work)


def _levels(
    evaluator: Evaluator, file: FileFacts, namespace: str, name: str
) -> Iterator[list[Named]]:
    reader, (head, dot, rest) = evaluator.reader, name.partition(".")
    aliases, wildcards = _imports(evaluator, file)
    imports = marks.lines(file, reader.export(file, marks.imported(head))) or aliases.get(head)
    if imports:
        found = [each for one in imports for each in qualified(evaluator, file, one + dot + rest)]
        yield found
        if not found:
            return
    is_declared = bool(reader.providers(marks.any_package(file.language, name)))
    if is_declared:
        for prefix in _enclosing(file, namespace, is_qualified=bool(dot)):
            yield declared(evaluator, file.language, prefix + name)
    found = []
    for dotted, holders in wildcards:
        if holders:
            found += _inside(evaluator, holders, name.removeprefix("+"))
        elif is_declared:
            found += declared(evaluator, file.language, f"{dotted}.{name}")
    yield found


def _enclosing(file: FileFacts, namespace: str, *, is_qualified: bool) -> Iterator[str]:
    """C# sees into every namespace around it; a package sees only itself."""
    yield f"{namespace}." if namespace else ""
    while namespace and (file.language == marks.CSHARP or is_qualified):
        namespace = namespace.rpartition(".")[0] if file.language == marks.CSHARP else ""
        yield f"{namespace}." if namespace else ""


_Imports = tuple[dict[str, list[str]], list[tuple[str, list[Named]]]]


def _imports(evaluator: Evaluator, file: FileFacts) -> _Imports:
    """The project's aliases, and each package or class whose every name a file imports."""

    def work(evaluator: Evaluator) -> _Imports:
        lines = marks.lines(file, evaluator.reader.export(file, marks.WILDCARDS))
        if file.language == marks.CSHARP:
            lines += _global_usings(evaluator, file.path)
        pairs = [each.rpartition("=") for each in dict.fromkeys(lines)]
        aliases = {alias: [dotted] for alias, _, dotted in pairs if alias}
        return aliases, [
            (dotted, _holders(evaluator, file, dotted)) for alias, _, dotted in pairs if not alias
        ]

    blank: _Imports = ({}, [])
    return evaluator.answer(("imports", file.path, ""), blank, work)


def _global_usings(evaluator: Evaluator, path: str) -> list[str]:
    projects, reader = _projects(evaluator), evaluator.reader
    found = [dotted for folder, dotted in projects.usings if path.startswith(folder)]
    own = projects.project_of(path)
    for other in reader.providers(marks.GLOBAL_USINGS):
        if (own is None or projects.project_of(other) in (own, None)) and (
            file := reader.file(other)
        ):
            found += marks.lines(file, reader.export(file, marks.GLOBAL_USINGS))
    return found
