"""Joins each environment variable to where it is read and set."""

from collections.abc import Iterator, Mapping, Sequence

from firsthand.messages.common import State
from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.analysis.outline.reading import COMPONENTS
from firsthand_indexer.domains.protocol import Domain, DomainContext, Sources
from firsthand_indexer.model.nodes import CONFIG, ENV, FILE, SETS, Declaration, Link, Node
from firsthand_indexer.snapshot.code_view import innermost
from firsthand_indexer.snapshot.contribution import Border, Contribution
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.syntax.grammars import language_name

from . import manifests, variables
from .variables import Use

# Raise this when what is read from a file changes, so that cached readings are thrown away.
VERSION = 1
# It is found by the text around the name, and not by resolving the function that is called.
CONFIDENCE = 0.9


class ConfigDomain(Domain):
    name = CONFIG

    def __init__(self, context: DomainContext) -> None:
        super().__init__(context)
        self._last = Contribution()
        self._links: dict[tuple[str, int, tuple[Use, ...]], list[Link]] = {}

    def wants(self, path: str) -> bool:
        return bool(
            language_name(path)
            or path.endswith(COMPONENTS)
            or variables.SETTINGS_FILES.search(path)
            or manifests.PATHS.search(path)
        )

    def refresh(self, sources: Sources) -> Contribution:
        view, extract = sources.view, sources.extract
        others = [path for path in sources.files if path not in view.sources]
        settings = filter(variables.SETTINGS_FILES.search, others)
        uses = dict(extract(variables.in_settings, settings, version=VERSION))
        code: dict[tuple[bytes, ...], list[str]] = {}
        for path in (path for path in sources.files if path in view.sources):
            signs = variables.SIGNS.get(language_name(path), variables.OTHER_SIGNS)
            code.setdefault(signs, []).append(path)
        for signs, paths in code.items():
            uses |= extract(variables.in_code, paths, version=VERSION, containing=signs)
        links = self._joined(view, uses)
        own = (
            path
            for path in sources.files
            if manifests.PATHS.search(path) and not is_test_path(path)
        )
        read = [each for _, each in sorted(extract(manifests.read, own, version=VERSION).items())]
        published = [each.published for each in read if each.published]
        needs = sorted({word for each in read for word in each.words})
        border = self._last.border
        if (published, needs) != (border.offers, border.needs):
            border = Border(published, needs)
        if links != self._last.links or border is not self._last.border:
            # A variable stands where it is first set, or else first read.
            first = {e.target: e for e in sorted(links, key=lambda each: each.kind != SETS)[::-1]}
            nodes = [Node(name, each.path, each.line) for name, each in sorted(first.items())]
            self._last = Contribution(
                State.READY if nodes else State.EMPTY, "", nodes, links, border=border
            )
        return self._last

    def definition(self, view: View, name: str) -> Declaration | None:
        node = view.contribution(self.name).nodes_by_id.get(ENV + name.strip())
        return Declaration(node.id, node.path, name.strip()) if node else None

    def _joined(self, view: View, uses: Mapping[str, tuple[Use, ...]]) -> list[Link]:
        known, self._links = self._links, {}
        for path, own in sorted(uses.items()):
            key = (path, view.revision(path) if path in view.sources else 0, own)
            self._links[key] = known[key] if key in known else list(_links(view, path, own))
        return [link for each in self._links.values() for link in each]


def _links(view: View, path: str, uses: Sequence[Use]) -> Iterator[Link]:
    symbols = view.symbols_in(path) if uses else []
    for name, kind, line in uses:
        holder = innermost(symbols, line)
        source = holder.id if holder else FILE + path
        yield Link(source, ENV + name, kind, CONFIG, "environment", CONFIDENCE, path, line)
