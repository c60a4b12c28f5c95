"""What Nuxt imports unasked: the exports of certain folders, and components by their paths."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from firsthand_indexer.analysis.facts import FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.index import Reader, ancestors
from firsthand_indexer.analysis.resolver.values import EXTERNAL, Values

from .components import component_tag, name_of, nuxt_name


def find(evaluator: Evaluator, nuxt: Mapping[str, list[str]], file: FileFacts, name: str) -> Values:
    for home in _applications(nuxt, file.path):
        is_server = file.path.startswith(f"{home}/server/".lstrip("/"))
        for folder in nuxt[home]:
            # The server and the pages each have their own helpers, and both have the shared ones.
            inside = folder.removeprefix(home).lstrip("/")
            is_seen = inside.startswith("shared/") or inside.startswith("server/") == is_server
            if is_seen and (found := _exported(evaluator, folder, name)):
                return found
        if found := _component(evaluator, home, name):
            return found
    return ()


def _applications(nuxt: Mapping[str, list[str]], path: str) -> list[str]:
    """The applications around a file, nearest first, and then their layers."""
    around = [folder for folder in ancestors(path) if folder in nuxt]
    layers = tuple(f"{folder}/layers/".lstrip("/") for folder in around)
    return around + [each for each in nuxt if each.startswith(layers) and each not in around]


def _exported(evaluator: Evaluator, folder: str, name: str) -> Values:
    definers = [each.path for each in evaluator.reader.named("typescript", name)]
    for path in _files(evaluator.reader, folder, definers):
        stem = name_of(path)
        is_named_by_file = name == stem[0].lower() + stem[1:]
        for export in [name] * bool(definers) + ["default"] * is_named_by_file:
            found = evaluator.exported(path, export)
            if found and found != EXTERNAL:
                return found
    return ()


def _files(reader: Reader, stated: str, definers: list[str]) -> Iterator[str]:
    """Those of a folder, of one file, or of a pattern such as `composables/**`."""
    folder, star, _ = stated.partition("/*")
    yield from [stated] if reader.file(stated) else reader.listing(folder)
    if star:
        yield from (path for path in definers if path.startswith(f"{folder}/"))


def _component(evaluator: Evaluator, home: str, name: str) -> Values:
    """By Nuxt's own name for it, or else by its file's, as with `pathPrefix: false`."""
    for each in dict.fromkeys((name, name.removeprefix("Lazy"))):
        paths = evaluator.reader.providers(component_tag(each))
        paths = [path for path in paths if path.startswith(home) and nuxt_name(path)]
        if chosen := [path for path in paths if nuxt_name(path) == each] or paths * (
            len(paths) == 1
        ):
            return evaluator.exported(chosen[0], "default")
    return ()
