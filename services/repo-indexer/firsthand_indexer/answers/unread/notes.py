"""Adds to an answer what it could not have found."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from firsthand.errors import NotFound
from firsthand.messages.code import ImpactAnswer
from firsthand.messages.common import State
from firsthand.messages.history import TestsResponse
from firsthand.messages.runtime import RequestsAnswer, SchemaAnswer
from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.navigation.changes.revisions import NO_SUCH_REVISION
from firsthand_indexer.snapshot.completeness import (
    FILES_THAT_MATTER,
    SHARE_THAT_MATTERS,
    UNPARSED_LANGUAGES,
)
from firsthand_indexer.snapshot.symbol_names import NO_SUCH_SYMBOL
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.snapshot.words import PATIENCE_SECONDS

from .libraries import UNREAD, Library

Answer = TypeVar("Answer", ImpactAnswer, TestsResponse, RequestsAnswer, SchemaAnswer)

# Further down a source file, a common word such as `next` is not an import.
LAST_IMPORT_LINE = 120

_WHOLE = (State.READY, State.EMPTY)
_ASIDE = re.compile(r"(^|/)(docs?|examples?|samples?|fixtures?|testdata|benchmarks?)/")


def noted(view: View, ask: Callable[[], Answer], *kinds: str) -> Answer:
    """The answer, with what is not read of these kinds: `routes`, `tables` or `tests`.

    A listing of routes or tables is then `partial`, and an unknown one is an error that says why.
    """
    try:
        answer = ask()
    except NotFound as error:
        is_beside_it = error.reason in (NO_SUCH_SYMBOL, NO_SUCH_REVISION)
        if not is_beside_it and (note := _libraries_note(view, kinds)):
            raise NotFound(str(error), note, reason=error.reason) from error
        raise
    is_ambiguous = isinstance(answer, ImpactAnswer | TestsResponse) and bool(answer.candidates)
    is_no_change = isinstance(answer, ImpactAnswer) and not answer.totals.get("changed")
    if view.state == State.BUILDING or is_ambiguous or is_no_change:
        return answer
    state, notes = answer.state, list(answer.notes)
    if note := _libraries_note(view, kinds):
        notes.insert(0, note)
        if isinstance(answer, RequestsAnswer | SchemaAnswer) and state in _WHOLE:
            state = State.PARTIAL
    named = " ".join(notes)
    if languages := [each for name, each in _languages(view) if f"in {name}," not in named]:
        notes.append(f"Code in these languages is not read: {', '.join(languages)}.")
    return replace(answer, state=state, notes=tuple(notes))


def _libraries_note(view: View, kinds: tuple[str, ...]) -> str:
    view.read_words(PATIENCE_SECONDS)
    known = view.words.findings
    for kind in set(kinds) - set(known):
        places = {each.title: at for each in UNREAD[kind] if (at := _use_of(view, each, kind))}
        known[kind] = [f"{title} ({place})" for title, place in places.items()]
    parts = [f"the {kind} of {', '.join(known[kind])}" for kind in kinds if known[kind]]
    return f"Not read, so missing here: {'; '.join(parts)}." if parts else ""


def _use_of(view: View, library: Library, kind: str) -> str:
    """The first line that imports a library or depends on it."""
    module = library.name.partition(" ")[0]
    for path, line in view.words.find(module, in_large_files=False).places():
        is_aside = _ASIDE.search(path) or (kind != "tests" and is_test_path(path))
        is_early = line <= LAST_IMPORT_LINE or path not in view.sources
        if is_early and not is_aside and path.endswith(library.ecosystem.endings):
            pattern = library.ecosystem.pattern.replace("NAME", re.escape(library.name))
            if re.match(pattern, view.source_line(path, line)):
                return f"{path}:{line}"
    return ""


def _languages(view: View) -> Iterator[tuple[str, str]]:
    """The languages that are not parsed, with their number of files. A stray script is none."""
    others = (path.rpartition(".")[2].lower() for path in view.files - view.sources)
    counts = Counter(UNPARSED_LANGUAGES[each] for each in others if each in UNPARSED_LANGUAGES)
    for name, count in counts.most_common():
        if count >= min(FILES_THAT_MATTER, SHARE_THAT_MATTERS * len(view.sources)):
            yield name, f"{name} ({count:,} {'file' if count == 1 else 'files'})"
