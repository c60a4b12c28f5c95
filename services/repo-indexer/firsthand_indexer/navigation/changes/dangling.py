"""What still uses a definition that was removed. Its edges went with it, so the text is read."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from pathlib import PurePosixPath

from firsthand_indexer.analysis.parsing import language_of
from firsthand_indexer.files.content import read_lines
from firsthand_indexer.model.nodes import CODE, Link
from firsthand_indexer.model.symbols import (
    CONFIDENCE,
    REFERENCES,
    RESOLVED,
    Symbol,
    symbol_id,
)
from firsthand_indexer.navigation.changes import preamble
from firsthand_indexer.navigation.changes.symbols import PACKAGE_FILES
from firsthand_indexer.snapshot.code_view import innermost
from firsthand_indexer.snapshot.view import View

DERIVATION = "removed"
# The line reaches the name through its old module or class, as the text shows.
THROUGH_ITS_OWNER = CONFIDENCE["alias"]


def uses(view: View, removed: Sequence[Symbol]) -> list[Link]:
    """Lines that spell a removed name and resolve to nothing of that name.

    A file counts only if it also spells the name of what held the definition, or lies beside it.
    Each link ends at the removed symbol's dotted name.
    """
    by_name: dict[str, list[Symbol]] = {}
    for symbol in removed:
        if not (symbol.is_test or symbol.name.startswith("__") or view.dotted(symbol.symbol)):
            by_name.setdefault(symbol.name, []).append(symbol)
    if not by_name:
        return []
    names = re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, by_name))})(?![\w$])")
    return [
        link
        for path in sorted(view.sources)
        if names.search(text := "\n".join(read_lines(view.root / path)))
        for link in _mentions(view, path, text, names, by_name)
    ]


def _mentions(
    view: View, path: str, text: str, names: re.Pattern[str], gone: Mapping[str, Sequence[Symbol]]
) -> Iterator[Link]:
    symbols, comments = view.symbols_in(path), preamble.comment_lines(path, text)
    bindings = preamble.bindings(text)
    explained = {(each.line, each.name) for each in symbols}
    for link in view.edges_of(path):
        if link.confidence >= RESOLVED and (target := view.symbol(link.target)):
            explained.add((link.line, target.name))
    for number, line in enumerate(text.split("\n"), 1):
        for name in dict.fromkeys(names.findall(line)) if number not in comments else ():
            holder = innermost(symbols, number)
            likely = [each for each in gone[name] if _may_use(path, text, each)]
            if likely and holder and (number, name) not in explained:
                sure = [each for each in likely if _must_use(view, holder, line, bindings, each)]
                confidence = THROUGH_ITS_OWNER if sure else CONFIDENCE["name"]
                target_name = (sure or likely)[0].symbol
                yield Link(
                    holder.id, target_name, REFERENCES, CODE, DERIVATION, confidence, path, number
                )


def _module_name(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.stem in PACKAGE_FILES or file.suffix == ".go" else file.stem


def _may_use(path: str, text: str, gone: Symbol) -> bool:
    if language_of(path) is not language_of(gone.path):
        return False
    home = PurePosixPath(gone.path)
    holders = {home.stem, home.parent.name, *gone.symbol.split(".")[-2:-1]} - {"", *PACKAGE_FILES}
    return PurePosixPath(path).parent == home.parent or any(each in text for each in holders)


def _must_use(
    view: View, holder: Symbol, line: str, bindings: Set[tuple[str, str]], gone: Symbol
) -> bool:
    name, module = re.escape(gone.name), _module_name(gone.path)
    code = re.sub(r"""(["'])(?:\\.|(?!\1).)*\1|\s(?:#|//).*""", "", line)
    if gone.parent != symbol_id(gone.path):
        # A base class from a library may supply a member of the same name.
        owner = view.symbol(gone.parent)
        is_alone = owner and owner.id == holder.parent and owner.signature.endswith(owner.name)
        return bool(is_alone and re.search(rf"\b(self|this)(\.|->){name}\(", code))
    # Its old file may now import a name that it used to define.
    at_home = preamble.bindings("\n".join(read_lines(view.root / gone.path)))
    if any(word == gone.name for word, _ in at_home):
        return False
    origins = [origin for word, origin in bindings if word == gone.name]
    if origins:
        is_bare = re.search(rf"(?<![\w$.]){name}\b", code)
        return bool(is_bare) and any(module in re.findall(r"[\w-]+", o)[-2:] for o in origins)
    if re.search(rf"(?<![\w$]){re.escape(module)}(\.|::){name}\b", code):
        return True
    beside = PurePosixPath(holder.path).parent == PurePosixPath(gone.path).parent
    in_scope = holder.path == gone.path or (beside and gone.path.endswith(".go"))
    return in_scope and bool(re.search(rf"(?<![\w$.]){name}\(", code))
