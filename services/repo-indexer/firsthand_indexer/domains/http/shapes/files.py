"""Routes that a file has because of where it is, as `app/orders/[id]/route.ts` does."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.domains.http import handlers, paths
from firsthand_indexer.domains.http.tracing.values import Thing
from firsthand_indexer.snapshot.view import View

from .declarations import ANY, METHODS, SCRIPTS, Declaration, Framework, Route, Trace

EACH_METHOD = {method: method for method in METHODS}

_BRACKETED = re.compile(r"(\[?)\[(\.\.\.)?([\w-]*)(?:=\w+)?\]\]?")


class Place(NamedTuple):
    files: str
    """A pattern for paths in the project, with the group `route`, and perhaps `method`."""
    exports: Mapping[str, str]
    """The method that each export answers. The empty name stands for the file itself."""


@dataclass(frozen=True)
class Files:
    package: str
    config: str  # Its configuration's name, without the extension.
    places: tuple[Place, ...]
    skipped: str = "(?!)"  # A pattern for the routes of files that are none.
    base: str = "(?!)"  # A pattern for the prefix that its configuration states.
    unnamed: str = r"\(.*\)"  # A pattern for the folders that are no part of a path.

    def framework(self, name: str) -> Framework:
        configs = rf"(?:^|/)(?:package\.json|{re.escape(self.config)}\.\w+)$"
        return Framework(name, SCRIPTS, read=self.read, configs=configs, files=self.files)

    def files(self, view: View, texts: Mapping[str, str]) -> Iterator[str]:
        return (path for path, *_ in self._found(view, texts))

    def read(self, trace: Trace) -> Iterator[Declaration]:
        view = trace.view
        for path, root, place, found in self._found(view, trace.texts):
            pattern = paths.join(
                self._base(root, trace.texts), _pattern(found["route"], self.unnamed)
            )
            symbols = view.symbols_in(path)
            own = {each.name: each for each in symbols[1:] if each.parent == symbols[0].id}
            scope = trace.files[path].scope if path in trace.files else {}
            for export, method in place.exports.items():
                value = scope.get(export)
                if export and value is None and export not in own:
                    continue
                if export in own and not (export == "default" and handlers.resolve(value, view)):
                    value = handlers.thing(own[export])
                elif symbols and not handlers.resolve(value, view):
                    value = handlers.thing(symbols[0])
                stated = (found.groupdict().get("method") or "").upper()
                at = Thing(export, path, own[export].line if export in own else 1)
                yield Route(root, stated or method or ANY, pattern, value, at)

    def _found(
        self, view: View, texts: Mapping[str, str]
    ) -> Iterator[tuple[str, str, Place, re.Match[str]]]:
        for root in self._roots(texts):
            for path in sorted(each for each in view.files if each.startswith(root)):
                for place in self.places:
                    found = re.fullmatch(place.files, path.removeprefix(root))
                    if found and not re.search(self.skipped, found["route"]):
                        yield path, root, place, found
                        break

    def _roots(self, texts: Mapping[str, str]) -> list[str]:
        depends = re.compile(rf'"{re.escape(self.package)}"\s*:')
        found = (
            path
            for path, text in texts.items()
            if not is_test_path(path)
            and (not path.endswith("package.json") or depends.search(text))
        )
        return sorted({path.removesuffix(posixpath.basename(path)) for path in found})

    def _base(self, root: str, texts: Mapping[str, str]) -> str:
        configs = (text for path, text in texts.items() if path.startswith(root + self.config))
        found = next(filter(None, map(re.compile(self.base, re.MULTILINE).search, configs)), None)
        return found[1] if found else ""


def _pattern(route: str, unnamed: str) -> str:
    segments = [each for each in route.split("/") if not re.fullmatch(f"{unnamed}|", each)]
    return "/" + _BRACKETED.sub(_parameter, "/".join(segments))


def _parameter(found: re.Match[str]) -> str:
    mark = "..." if found[2] else "?" if found[1] else ""
    return f"{{{found[3].replace('-', '_')}{mark}}}"
