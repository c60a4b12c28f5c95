"""What still uses a definition that was removed. Its edges went with it, so the text is read."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from pathlib import PurePosixPath

from firsthand_indexer.analysis.facts import MEMBER_KINDS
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
# A name that is on more lines than this is mostly something else's. A choice, not a fitted value.
COMMON_NAME = 10


def uses(view: View, removed: Sequence[Symbol]) -> list[Link]:
    """Lines that spell a removed name and resolve to nothing of that name.

    For a common name, a file counts only if it also names the definition's class or module.
    Each link ends at the removed symbol's dotted name.
    """
    by_name: dict[str, list[Symbol]] = {}
    for symbol in removed:
        if not (symbol.is_test or symbol.name.startswith("__") or _is_replaced(view, symbol)):
            by_name.setdefault(symbol.name, []).append(symbol)
    if not by_name:
        return []
    names = re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, by_name))})(?![\w$])")
    found = [
        each
        for path in sorted(view.sources)
        if names.search(text := "\n".join(read_lines(view.root / path)))
        for each in _mentions(view, path, text, names, by_name)
    ]
    counts = Counter(link.target for link, _ in found)
    return [link for link, is_near in found if is_near or counts[link.target] <= COMMON_NAME]


def _mentions(
    view: View, path: str, text: str, names: re.Pattern[str], gone: Mapping[str, Sequence[Symbol]]
) -> Iterator[tuple[Link, bool]]:
    """Each line's link, and whether its file names the removed definition's owner."""
    symbols, comments = view.symbols_in(path), preamble.comment_lines(path, text)
    bindings = preamble.bindings(text)
    explained = {(each.line, each.name) for each in symbols}
    for link in view.edges_of(path):
        if link.confidence >= RESOLVED and (target := view.symbol(link.target)):
            explained.add((link.line, target.name))
    for number, line in enumerate(text.split("\n"), 1):
        for name in dict.fromkeys(names.findall(line)) if number not in comments else ():
            holder = innermost(symbols, number)
            likely = [each for each in gone[name] if _may_use(path, line, each)]
            if likely and holder and (number, name) not in explained:
                sure = [each for each in likely if _must_use(view, holder, line, bindings, each)]
                confidence = THROUGH_ITS_OWNER if sure else CONFIDENCE["name"]
                target_name = (sure or likely)[0].symbol
                how = (REFERENCES, CODE, DERIVATION, confidence)
                is_near = bool(sure) or any(_names_owner(path, text, each) for each in likely)
                yield Link(holder.id, target_name, *how, path, number), is_near


def _module_name(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.stem in PACKAGE_FILES or file.suffix == ".go" else file.stem


def _is_replaced(view: View, gone: Symbol) -> bool:
    """Whether its name still means something: an overload, or a member that its class inherits."""
    inherited = (each for node in view.lineage(gone.parent)[1:] for each in view.children(node))
    return bool(view.dotted(gone.symbol)) or any(each.name == gone.name for each in inherited)


def _may_use(path: str, line: str, gone: Symbol) -> bool:
    """Outside its own file, a member is reached through a value."""
    needs_value = gone.kind in MEMBER_KINDS and path != gone.path
    is_taken = re.search(rf"(\.|->|::){re.escape(gone.name)}\b", line)
    return language_of(path) is language_of(gone.path) and bool(is_taken or not needs_value)


def _names_owner(path: str, text: str, gone: Symbol) -> bool:
    is_member = gone.parent != symbol_id(gone.path)
    owner = gone.symbol.split(".")[-2:][0] if is_member else _module_name(gone.path)
    return path == gone.path or bool(re.search(rf"\b{re.escape(owner)}\b", text))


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
