"""Where a text stands in the files: for messages, settings and all else that is not a symbol."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import regex

from firsthand.errors import BadInput, TimedOut
from firsthand.messages.code import CodeResult, RefsRequest
from firsthand.rpc import context
from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.files.content import read_file
from firsthand_indexer.model.nodes import CODE, FILE
from firsthand_indexer.navigation.path_filter import files_under
from firsthand_indexer.navigation.results import excerpt
from firsthand_indexer.snapshot.code_view import innermost
from firsthand_indexer.snapshot.symbol_names import LONGEST_NAME
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.syntax.text import MAX_SOURCE_BYTES, decode

MENTIONS = "mentions"
MOST_HITS = 10_000
MATCH_SECONDS = 2
# A search reads every file. In a larger repository than this it runs only when it is asked for.
MOST_FILES_UNASKED = 20_000
PLACES_IN_A_HINT = 3
HOW_TO_SEARCH = "`refs` with text=true searches every file"
# Any UTF-16 or UTF-32 source has a NUL this early.
_SNIFFED_BYTES = 256


class Hit(NamedTuple):
    path: str
    line: int
    column: int
    source_line: str


class Search(NamedTuple):
    hits: list[Hit]
    notes: list[str]


def is_asked_for(request: RefsRequest) -> bool:
    """Each option of a text search implies one."""
    options = (request.regex, request.ignore_case, request.whole_word, request.path)
    return request.text or any(options)


def search(view: View, request: RefsRequest) -> Search:
    """Each line that holds the text, or matches it as a regular expression."""
    text = request.symbol
    if not text.strip() or len(text) > LONGEST_NAME or "\n" in text:
        step = f"Give up to {LONGEST_NAME:,} characters of one line."
        raise BadInput("`symbol` is not a text that can be searched for.", step)
    unread: list[str] = []
    pattern = text if request.regex else regex.escape(text)
    literal = "" if request.regex or request.ignore_case else text
    paths = files_under(view, request.path)
    try:
        flags = regex.MULTILINE | (regex.IGNORECASE if request.ignore_case else 0)
        compiled = regex.compile(pattern, flags)
        if request.whole_word:
            compiled = regex.compile(rf"(?<!\w)(?:{pattern})(?!\w)", flags)
    except (regex.error, RecursionError, OverflowError) as error:
        step = "Correct it, or leave out `regex` to find the text as it is."
        raise BadInput(f"`symbol` is not a regular expression: {error}.", step) from error
    hits = list(islice(_hits(view, paths, literal, compiled, unread), MOST_HITS + 1))
    notes = []
    if hits[MOST_HITS:]:
        notes.append(f"The search stopped at {MOST_HITS:,} lines. Give a longer text.")
    if unread:
        rest = f" and {len(unread) - 1:,} more" if unread[1:] else ""
        notes.append(f"Too large or unreadable, so not searched: {unread[0]}{rest}.")
    return Search(hits[:MOST_HITS], notes)


def spellings(view: View, text: str) -> Iterator[Hit]:
    """The lines that hold the text as whole words, where looking for them is cheap."""
    if len(view.files) > MOST_FILES_UNASKED or "\n" in text:
        return iter(())
    literal = regex.escape(text)
    # With the literal first, the engine skips to it.
    pattern = regex.compile(rf"{literal}(?<!\w{literal})(?!\w)")
    return _hits(view, files_under(view, ""), text, pattern, [])


def hint(view: View, text: str) -> str:
    """For what was not found as a symbol: where it is as text, if it is anywhere."""
    # A member that an ORM or a macro makes has no definition, and its uses spell only its name.
    member = regex.fullmatch(r"(?:\w+(?:\.|::|#))+(\w+[?!]?)", text)
    for spelt in (text, member[1]) if member else (text,):
        if hits := list(islice(spellings(view, spelt), PLACES_IN_A_HINT + 1)):
            break
    else:
        return f"{HOW_TO_SEARCH}." if len(view.files) > MOST_FILES_UNASKED else ""
    places = ", ".join(_place(view, hit) for hit in hits[:PLACES_IN_A_HINT])
    rest = f" and elsewhere: {HOW_TO_SEARCH}" if hits[PLACES_IN_A_HINT:] else ""
    return f"As text {'it' if spelt == text else spelt} is at {places}{rest}."


def describer(view: View) -> Callable[[Hit], CodeResult]:
    """It unpacks each file's symbols once."""
    symbols_in = cache(view.symbols_in)

    def result(hit: Hit) -> CodeResult:
        holder = innermost(symbols_in(hit.path), hit.line)
        return CodeResult(
            symbol=holder.symbol if holder else FILE + hit.path,
            path=hit.path,
            line=hit.line,
            domain=CODE,
            derivation="text",
            confidence=1.0,
            kind=MENTIONS,
            source_line=excerpt(hit.source_line, hit.column),
        )

    return result


def source_of(root: Path, path: str) -> str:
    """Empty for a file that is binary or cannot be read."""
    try:
        return decode(read_file(root / path, MAX_SOURCE_BYTES)) or ""
    except OSError:
        return ""


def hits_in(path: str, source: str, offsets: Iterator[int]) -> Iterator[Hit]:
    """The place of each of these rising offsets."""
    line, counted, start, end, source_line = 1, 0, 0, -1, ""
    for offset in offsets:
        if offset > end:
            line += source.count("\n", counted, offset)
            counted, start = offset, source.rfind("\n", 0, offset) + 1
            end = found if (found := source.find("\n", offset)) >= 0 else len(source)
            source_line = source[start:end]
        yield Hit(path, line, offset - start, source_line)


def _hits(
    view: View, paths: Iterable[str], text: str, pattern: regex.Pattern[str], unread: list[str]
) -> Iterator[Hit]:
    """The first on each line: in the code, then in its tests, then in the other files.

    A file is decoded only if it holds `text`, which every match must.
    """
    plain = text.encode() if text.isascii() else b""
    for path in sorted(paths, key=lambda path: _rank(view, path)):
        if context.current().remaining() <= 0:
            raise TimedOut("The search ran out of time.", "Leave folders out with [index] exclude.")
        try:
            content = read_file(f"{view.root}/{path}", MAX_SOURCE_BYTES)
        except OSError:
            unread.append(path)
            continue
        if len(content) > MAX_SOURCE_BYTES:
            unread += [] if b"\0" in content else [path]
        elif plain in content or _may_hold_wide(content, plain):
            source = decode(content) or ""
            yield from hits_in(path, source, _first_on_each_line(pattern, source))


def _first_on_each_line(pattern: regex.Pattern[str], source: str) -> Iterator[int]:
    start = 0
    try:
        while start < len(source) and (
            found := pattern.search(source, start, concurrent=True, timeout=MATCH_SECONDS)
        ):
            yield found.start()
            start = source.find("\n", found.start()) + 1 or len(source)
    except TimeoutError as error:
        cause = f"The regular expression took over {MATCH_SECONDS} s on one file."
        raise BadInput(cause, "Simplify it: avoid a repeat inside a repeat.") from error


def _may_hold_wide(content: bytes, plain: bytes) -> bool:
    return b"\0" in content[:_SNIFFED_BYTES] and plain in content.replace(b"\0", b"")


def _rank(view: View, path: str) -> tuple[int, str]:
    segment = view.snapshot.parsed.get(path)
    if segment is None:
        return 2, path
    return 3 if segment.reading.skipped else int(is_test_path(path)), path


def _place(view: View, hit: Hit) -> str:
    holder = view.symbol_at(hit.path, hit.line)
    inside = f" (in {holder.symbol})" if holder and holder.parent else ""
    return f"{hit.path}:{hit.line}{inside}"
