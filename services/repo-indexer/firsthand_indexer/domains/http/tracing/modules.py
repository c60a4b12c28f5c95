"""The file that a JavaScript module's specifier means."""

import posixpath
from collections.abc import Iterable

from firsthand_indexer.analysis.outline.terms import Required
from firsthand_indexer.model.nodes import Link
from firsthand_indexer.model.symbols import IMPORTS
from firsthand_indexer.snapshot.view import View

_ENDINGS = [
    f"{index}.{extension}"
    for index in ("", "/index")
    for extension in ("ts", "js", "tsx", "jsx", "mts", "mjs", "cts", "cjs")
]


def module_path(view: View, term: Required, importer: str, edges: Iterable[Link]) -> str | None:
    if not term.specifier.startswith("."):
        # An alias of the project's configuration, which the code graph has resolved.
        imported = (each for each in edges if each.kind == IMPORTS and each.line == term.line)
        symbols = view.symbols_of(edge.target for edge in imported)
        return symbols[0].path if symbols else None
    named = posixpath.normpath(posixpath.join(posixpath.dirname(importer), term.specifier))
    stem = named.removesuffix(".js")
    paths = (named, *((stem + ending).removeprefix("./") for ending in _ENDINGS))
    return next((path for path in paths if path in view.sources), None)
