"""A set of files that are resolved against each other, one at a time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache

from firsthand_indexer.model.symbols import Resolution
from firsthand_indexer.syntax.text import decode

from .facts import FileFacts
from .languages.listed import LANGUAGES
from .parsing import configures, parse
from .resolver.edges import resolve
from .resolver.evaluator import Evaluator
from .resolver.index import Change, Index, Reader, fingerprints
from .resolver.language import Language, Rules

_BY_NAME = {language.name: language for language in LANGUAGES}


@cache
def _parse_prelude(extension: str, source: str) -> FileFacts | None:
    # No file of a repository has an absolute path.
    return parse(f"/prelude{extension}", source.encode()) if source else None


def _prelude(name: str) -> FileFacts | None:
    language = _BY_NAME[name]
    return _parse_prelude(language.prelude_extension or language.extensions[0], language.prelude)


class Project:
    """Paths are relative to the repository, with `/`. `update` must not overlap a `resolve`."""

    def __init__(self, files: Iterable[FileFacts], configs: Mapping[str, bytes]) -> None:
        self._index = Index(files)
        self._configs = dict(configs)
        self._rules = {language.name: self._configure(language) for language in LANGUAGES}

    @property
    def files(self) -> Mapping[str, FileFacts]:
        return self._index.files

    def resolve(self, path: str) -> Resolution:
        """A file's symbols and edges: the same whatever was resolved or updated before."""
        file = self._index.files[path]
        reader = Reader(self._index)
        reader.ask(("rules", file.language))
        language, rules = _BY_NAME[file.language], self._rules[file.language]
        return resolve(file, Evaluator(reader, language, rules, _prelude(file.language), file.path))

    def update(
        self,
        files: Mapping[str, FileFacts | None],
        configs: Mapping[str, bytes | None] | None = None,
    ) -> Change:
        """Add or replace files, or with None remove them. The result says what to resolve again."""
        self._index.shared.clear()
        questions = set()
        for path, file in files.items():
            questions |= self._index.replace(path, file)
        touched = [(path, self._configs.get(path, b"")) for path in configs or ()]
        for path, content in (configs or {}).items():
            touched.append((path, content or b""))
            if content is None:
                self._configs.pop(path, None)
            else:
                self._configs[path] = content
        for language in LANGUAGES:
            if any(configures(language, *each) for each in touched):
                rules = self._configure(language)
                if rules != self._rules[language.name]:
                    self._rules[language.name] = rules
                    questions.add(("rules", language.name))
        return Change(frozenset(files), frozenset(fingerprints(questions)))

    def _configure(self, language: Language) -> Rules:
        paths = sorted(
            path for path, each in self._configs.items() if configures(language, path, each)
        )
        return language.configure({path: decode(self._configs[path]) or "" for path in paths})
