"""From what a user typed to the symbols that it means."""

from __future__ import annotations

import difflib
import posixpath
import re
from pathlib import Path

from firsthand.errors import BadInput, FirsthandError, NotFound, quoted
from firsthand_indexer.analysis.facts import CALLABLE_KINDS, CLASS_KINDS, is_test_path
from firsthand_indexer.model import overloads
from firsthand_indexer.model.nodes import FILE
from firsthand_indexer.model.symbols import IMPLEMENTS, IMPORTS, INHERITS, Symbol, symbol_id
from firsthand_indexer.snapshot.code_view import CodeView

NO_SUCH_SYMBOL = "NO_SUCH_SYMBOL"
LONGEST_NAME = 1000
MOST_PARTS = 32
SUGGESTIONS = 5
SHORTEST_PART = 4  # Of a name, for the names that hold it to be suggested.
NEAR_ENOUGH = 0.75  # difflib's ratio: one slip in four letters.
_PLACE = re.compile(r"(?P<path>.+?)(?::|#L)(?P<line>\d{1,9})(?::\d+)?")
_IN_FILE = re.compile(r"(?P<path>[^:#]+\.\w+)(?:::?|#)(?P<name>.+)")
_WITH_PARAMETERS = re.compile(r"(?P<name>[^()]+)\((?P<parameters>.+)\)")
_REPEAT = re.compile(r"#\d+$")
_PARTIAL = re.compile(
    r"\bpartial ((?:class|struct|interface|record)(?: \w+)+?(?:<[^>]*>)?)(?=\s*(?:[:(]|where|$))"
)
# How other languages and tools join the parts of a name.
_SEPARATOR = re.compile(r"::|->|[\\/]|(?<=\w)#")


def matches(view: CodeView, text: str) -> list[Symbol]:
    """One symbol for each thing that `text` may mean, the likeliest first."""
    found = _outermost(view, all_matches(view, text))
    groups: dict[tuple[str, str], list[Symbol]] = {}
    for symbol in found:
        groups.setdefault((symbol.path, symbol.symbol), []).append(symbol)
    return [_most_used(view, group) for group in groups.values()]


def all_matches(view: CodeView, text: str) -> list[Symbol]:
    """Every definition that `text` fits, with overloads and local ones."""
    text = text.strip().strip("`").removesuffix("()")
    if not text or len(text) > LONGEST_NAME:
        return []
    found = _by_place(view, text) or _by_name(view, text) or _by_file_name(view, text)
    found = found or _by_parameters(view, text)
    return sorted(found, key=lambda each: (is_test_path(each.path), each.path, each.line))


def repeats(view: CodeView, symbol: Symbol, text: str = "") -> list[Symbol]:
    """A definition with its setters, alternatives and overloads, which callers know as one.

    In Java, Kotlin and C# an overload stands alone, unless the `text` that found it is a name.
    """
    namesakes = view.dotted(symbol.symbol)
    found = [each for each in namesakes if each.path == symbol.path] or [symbol]
    if not overloads.has_overloads(symbol.path):
        return found
    found = found if text and not singles_out(text) else [symbol]
    if _PARTIAL.search(symbol.signature):
        found += (each for each in namesakes if _head(each) == _head(symbol) and each not in found)
    return found


def _head(symbol: Symbol) -> str:
    """What the parts of a partial class have in common: its kind, name and type parameters."""
    return found[1] if (found := _PARTIAL.search(symbol.signature)) else ""


def singles_out(text: str) -> bool:
    """Whether a spelling tells overloads apart: by a line, by parameters, or as an id does."""
    text = text.strip().strip("`")
    return bool(_PLACE.fullmatch(text) or _WITH_PARAMETERS.fullmatch(text) or _REPEAT.search(text))


def relative_path(view: CodeView, text: str) -> str:
    """A path as the index spells it, from the ways that people and tools do."""
    path = text.strip().removeprefix(FILE)
    if path in view.files or "\0" in path:
        return path
    path = posixpath.normpath(path.replace("\\", "/"))
    if posixpath.isabs(path):
        real = Path(posixpath.realpath(path))
        if real.is_relative_to(view.root):
            return real.relative_to(view.root).as_posix()
    return path


def not_found(view: CodeView, text: str) -> FirsthandError:
    if not text.strip() or len(text) > LONGEST_NAME:
        problem = f"longer than {LONGEST_NAME:,} characters" if text.strip() else "empty"
        return BadInput(f"`symbol` is {problem}.", "Give a name, a dotted name or path:line.")
    place = _PLACE.fullmatch(text.strip())
    path = relative_path(view, place["path"] if place else text)
    if place and (symbols := view.symbols_in(path)):
        cause = f"{path} has no line {place['line']}."
        step = f"Give a line from 1 to {symbols[0].end_line}."
    elif path in view.files:
        cause, step = (
            f"{path} is not in a language that is parsed.",
            "`refs` with text=true searches it.",
        )
    elif path.startswith("table:"):
        cause, step = f"{quoted(path)} is not code.", "`schema` and `impact` take a table."
    elif any(each.startswith(f"{path}/") for each in view.files):
        cause, step = f"{path} is a folder.", "`defs`, `impact` and `history` take one."
    elif place or "/" in path:
        near = difflib.get_close_matches(path, view.sources, SUGGESTIONS, NEAR_ENOUGH)
        cause = f"File {quoted(path)} was not found in the index of {view.root}."
        step = did_you_mean(near) or "Give its path from there; ignored files are not indexed."
    else:
        cause = f"Symbol {quoted(text)} was not found in {view.root}."
        step = (
            did_you_mean(_near_symbols(view, text)) or "Only the repository's own code is indexed."
        )
    return NotFound(cause, " ".join((step, *view.notes)), reason=NO_SUCH_SYMBOL)


def _by_place(view: CodeView, text: str) -> list[Symbol]:
    if symbol := view.symbol(text) or view.symbol(symbol_id(relative_path(view, text))):
        return [symbol]
    if place := _PLACE.fullmatch(text):
        paths = _sources_ending(view, place["path"])
        return [each for path in paths if (each := _at_line(view, path, int(place["line"])))]
    if inside := _IN_FILE.fullmatch(text):
        paths = _sources_ending(view, inside["path"])
        return [each for each in _by_name(view, inside["name"]) if each.path in paths]
    return []


def _by_parameters(view: CodeView, text: str) -> list[Symbol]:
    if not (call := _WITH_PARAMETERS.fullmatch(text)):
        return []
    asked, name = overloads.split(call["parameters"]), call["name"].strip()
    named = _by_place(view, name) or _by_name(view, name)
    closeness = {
        each: overloads.closeness(asked, overloads.parameter_types(each.name, each.signature))
        for each in named
        if overloads.has_overloads(each.path)
    }
    best = max(closeness.values(), default=0)
    return [each for each in closeness if closeness[each] == best > 0]


def _by_file_name(view: CodeView, text: str) -> list[Symbol]:
    return view.symbols_of(map(symbol_id, _sources_ending(view, text)))


def _sources_ending(view: CodeView, text: str) -> list[str]:
    path = relative_path(view, text)
    if path in view.sources:
        return [path]
    return [each for each in view.sources if each.endswith(f"/{path}")]


def _at_line(view: CodeView, path: str, line: int) -> Symbol | None:
    module, *definitions = view.symbols_in(path)
    if not 1 <= line <= max(module.end_line, 1):
        return None
    named_here = [each for each in definitions if each.line == line]
    return min(named_here, key=lambda each: each.column, default=view.symbol_at(path, line))


def _dotted(name: str) -> str:
    return _SEPARATOR.sub(".", name).strip(".")


def _by_name(view: CodeView, text: str) -> list[Symbol]:
    if found := view.named(text) or view.dotted(text):
        return found
    dotted = _dotted(text)
    owner, _, name = dotted.rpartition(".")
    if dotted.count(".") >= MOST_PARTS:
        return []
    named = view.named(name) or view.named(f"${name}")
    if not owner or not named:
        return named
    wanted = f"{owner}.{named[0].name}"
    return (
        [each for each in named if _dotted(each.symbol) == wanted]
        or [each for each in named if _dotted(each.symbol).endswith(f".{wanted}")]
        or _passed_on(view, _by_name(view, owner), named)
    )


def _passed_on(view: CodeView, owners: list[Symbol], named: list[Symbol]) -> list[Symbol]:
    """Those of `named` that a module re-exports or a class inherits, from the nearest source."""
    level = {owner.id for owner in owners if owner.kind not in CALLABLE_KINDS}
    seen = set(level)
    while level:
        links = [link for node in level for link in view.edges_out(node)]
        imports = [link for link in links if link.kind == IMPORTS]
        imported = {link.target for link in imports}
        stars = {link.target for link in imports if "*" in view.source_line(link.path, link.line)}
        bases = {link.target for link in links if link.kind in (INHERITS, IMPLEMENTS)}
        level = (bases | stars) - seen
        if found := [each for each in named if each.id in imported or each.parent in level]:
            return found
        seen |= level
    return []


def _outermost(view: CodeView, found: list[Symbol]) -> list[Symbol]:
    """A definition that other files can name outranks a local one, and a module of its name."""
    if len(found) < 2:
        return found
    nameable = [each for each in found if not _is_local(view, each)] or found
    # In Java, C# and C++ a constructor has its class's name.
    classes = {each.symbol for each in nameable if each.kind in CLASS_KINDS}
    nameable = [each for each in nameable if each.symbol.rpartition(".")[0] not in classes]
    return [each for each in nameable if each.kind != "module"] or nameable


def _is_local(view: CodeView, symbol: Symbol) -> bool:
    owner = view.symbol(symbol.parent)
    return owner is not None and (owner.kind in CALLABLE_KINDS or _is_local(view, owner))


def _most_used(view: CodeView, group: list[Symbol]) -> Symbol:
    if len(group) == 1:
        return group[0]
    return max(group, key=lambda symbol: len(view.edges_in(symbol.id)))


def _near_symbols(view: CodeView, text: str) -> list[str]:
    if call := _WITH_PARAMETERS.fullmatch(text.strip()):
        named = (each for each in _by_name(view, call["name"]) if each.kind in CALLABLE_KINDS)
        return [
            call["name"] + overloads.spelt(each.name, each.signature)
            for each in named
            if overloads.has_overloads(each.path)
        ]
    name = _dotted(text.strip()).rpartition(".")[2]
    if elsewhere := view.named(name):
        return difflib.get_close_matches(text, {each.symbol for each in elsewhere}, SUGGESTIONS, 0)
    spellings: dict[str, list[str]] = {}
    for known in sorted(view.names()):
        spellings.setdefault(known.lower(), []).append(known)
    near = difflib.get_close_matches(name.lower(), spellings, SUGGESTIONS, NEAR_ENOUGH)
    if not near and len(name) >= SHORTEST_PART:
        near = sorted((each for each in spellings if name.lower() in each), key=len)
    return [known for each in near for known in spellings[each]][:SUGGESTIONS]


def did_you_mean(near: list[str]) -> str:
    return f"Did you mean {', '.join(near)}?" if near else ""
