# Generated from proto/ by `make proto`. Do not edit.
"""Finding code from plain words."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common


@_dataclass(frozen=True, slots=True, kw_only=True)
class SearchRequest:
    """Says what to find."""

    query: str = _field(
        default="",
        metadata={
            "doc": "A few words, a name, a sentence, a stack trace or a whole issue, up to 20,000 characters."
        },
    )
    path: str = _field(
        default="",
        metadata={
            "doc": "Search only this file or folder, or the files that match this pattern, such as `*.go`."
        },
    )
    kind: str = _field(
        default="",
        metadata={
            "doc": "Only this kind of file (`code`, `test`, `example`, `docs`, `config`, `vendored`, `generated`) or of definition (`function`, `method`, `class`, `type`, `variable`, `module` and so on)."
        },
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    source: bool = _field(
        default=False, metadata={"doc": "Include the bodies of the page's first three results."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class MatchedLine:
    """A line that holds some of the query's words."""

    line: int = _field(default=0, metadata={"doc": "Its number, from 1."})
    text: str = _field(default="", metadata={"doc": "Its text, without indentation."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class SearchResult:
    """A definition, or a stretch of a file that is not parsed."""

    symbol: str = _field(default="", metadata={"doc": "Its dotted name, or `file:PATH`."})
    path: str = _field(default="", metadata={"doc": "The file, relative to the repository."})
    line: int = _field(
        default=0,
        metadata={
            "doc": "The line of its name, from 1; for a module or a stretch, the line that matches best."
        },
    )
    end_line: int = _field(default=0, metadata={"doc": "Its last line."})
    kind: str = _field(
        default="", metadata={"doc": "What it is: `function`, `class` and so on, or `text`."}
    )
    role: str = _field(
        default="",
        metadata={
            "doc": "What its file is for: `code`, `test`, `example`, `docs`, `config`, `vendored` or `generated`."
        },
    )
    signature: str = _field(default="", metadata={"doc": "Its signature."})
    doc: str = _field(default="", metadata={"doc": "The first line of its documentation."})
    matches: tuple[MatchedLine, ...] = _field(
        default=(), metadata={"doc": "The lines that match best."}
    )
    why: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Why it ranks there, the strongest reason first."}
    )
    score: float = _field(
        default=0.0,
        metadata={
            "doc": "Its score as a share of the best result's. It orders results, and is no probability."
        },
    )
    domain: str = _field(default="", metadata={"doc": "Always `code`."})
    derivation: str = _field(
        default="",
        metadata={"doc": "Always `ranking`: a result is a lead to check, not a resolved fact."},
    )
    source: str = _field(
        default="",
        metadata={"doc": "Its lines, each after its number, when `source` was asked for."},
    )
    source_note: str = _field(
        default="", metadata={"doc": "What `source` leaves out, and how to read it."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class SearchResponse:
    """What was found."""

    results: tuple[SearchResult, ...] = _field(
        default=(), metadata={"doc": "This page's results, best first."}
    )
    total: int = _field(
        default=0,
        metadata={
            "doc": "Results on all pages. Those that score far below the best are not counted."
        },
    )
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )
    state: _common.State = _field(
        default=_common.State.UNSPECIFIED,
        metadata={"doc": "How complete and current the answer is."},
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What is missing from the answer, and why."}
    )
    remembered: tuple[_common.Remembered, ...] = _field(
        default=(),
        metadata={"doc": "Memories anchored to the first results. The gateway adds them."},
    )


class SearchService:
    """Ranks a repository's definitions, documentation and configuration. It needs no model."""

    search = _methods.Unary(
        service="firsthand.v1.SearchService",
        name="Search",
        request=SearchRequest,
        response=SearchResponse,
        served_by="repo-indexer",
        deadline=60,
        doc="Finds the code that some words, a stack trace or an issue are about.",
    )
