"""How a PHP name reaches other files: by its full name, whichever file declares it."""

from __future__ import annotations

from dataclasses import dataclass
from posixpath import commonpath

from firsthand_indexer.analysis.facts import FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.index import Reader
from firsthand_indexer.analysis.resolver.language import Rules
from firsthand_indexer.analysis.resolver.values import EXTERNAL, Values

from .names import ALTERNATIVES, NAMESPACE


@dataclass(frozen=True)
class PhpRules(Rules):
    def module_name(self, reader: Reader, file: FileFacts) -> str:
        index = reader.export(file, NAMESPACE)
        if index is None:
            return super().module_name(reader, file)
        return str(file.expressions[index][1]).replace("\\", ".")

    def free_name(self, evaluator: Evaluator, file: FileFacts, name: str) -> Values:
        for tag in name.split(ALTERNATIVES):
            if paths := evaluator.reader.providers(tag):
                # Only one can be loaded. Of copies, such as two apps' own, it is the nearest.
                nearest = max(paths, key=lambda path: len(commonpath([path, file.path])))
                return evaluator.exported(nearest, tag)
        return EXTERNAL
