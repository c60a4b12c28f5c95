# Generated from proto/ by `make proto`. Do not edit.
"""Questions about a repository's code."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field

from firsthand import methods as _methods
from firsthand.messages import common as _common


@_dataclass(frozen=True, slots=True, kw_only=True)
class IndexRequest:
    """Names the repository to index."""

    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class IndexEvent:
    """One report from a running index."""

    progress: _common.Progress | None = _field(
        default=None, metadata={"doc": "How far it has come."}
    )
    repo: RepoStatus | None = _field(
        default=None, metadata={"doc": "The outcome. Set on the last event only."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ListReposRequest:
    """Asks for the indexed repositories."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class ListReposResponse:
    """The indexed repositories."""

    repos: tuple[RepoStatus, ...] = _field(default=(), metadata={"doc": "One for each work tree."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class RepoStatus:
    """One work tree's graph."""

    path: str = _field(default="", metadata={"doc": "The work tree's absolute path."})
    state: _common.State = _field(
        default=_common.State.UNSPECIFIED, metadata={"doc": "The state of its code."}
    )
    repository: _common.Repository | None = _field(
        default=None, metadata={"doc": "Its identity, which its other work trees and clones share."}
    )
    files: int = _field(default=0, metadata={"doc": "Source files indexed."})
    symbols: int = _field(default=0, metadata={"doc": "Symbols defined."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class DefsRequest:
    """Names what to find the definition of."""

    symbol: str = _field(
        default="", metadata={"doc": "A name, a dotted name, `path:line`, or a file to outline."}
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class RefsRequest:
    """Names what to find the uses of."""

    symbol: str = _field(default="", metadata={"doc": "A name, a dotted name or `path:line`."})
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class CallsRequest:
    """Names the symbol to follow calls from."""

    symbol: str = _field(default="", metadata={"doc": "A name, a dotted name or `path:line`."})
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    depth: int = _field(
        default=0, metadata={"doc": "How many calls away to look. The default is 1."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Location:
    """Where a symbol is defined."""

    symbol: str = _field(default="", metadata={"doc": "Its dotted name."})
    path: str = _field(default="", metadata={"doc": "The file, relative to the repository."})
    line: int = _field(default=0, metadata={"doc": "The line of its name, from 1."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class CodeResult:
    """A definition or a use, with its evidence."""

    symbol: str = _field(
        default="",
        metadata={"doc": "The symbol that is defined, that holds the site, or that is called."},
    )
    path: str = _field(default="", metadata={"doc": "The file, relative to the repository."})
    line: int = _field(default=0, metadata={"doc": "The line of the name, from 1."})
    domain: str = _field(default="", metadata={"doc": "The domain that the result comes from."})
    derivation: str = _field(default="", metadata={"doc": "How it was found."})
    confidence: float = _field(
        default=0.0, metadata={"doc": "From 0 to 1. Below 0.8 it is a guess."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class CodeAnswer:
    """The answer to a question about a symbol."""

    target: Location | None = _field(
        default=None,
        metadata={"doc": "The symbol that was asked about. Unset when the name is ambiguous."},
    )
    results: tuple[CodeResult, ...] = _field(
        default=(), metadata={"doc": "This page's results, resolved ones first."}
    )
    total: int = _field(default=0, metadata={"doc": "Results on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )
    state: _common.State = _field(
        default=_common.State.UNSPECIFIED,
        metadata={"doc": "How complete and current the answer is."},
    )
    candidates: tuple[Location, ...] = _field(
        default=(), metadata={"doc": "What an ambiguous name could mean."}
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What is missing from the answer, and why."}
    )
    remembered: tuple[_common.Remembered, ...] = _field(
        default=(),
        metadata={"doc": "Decisions and constraints anchored to this code. The gateway adds them."},
    )


class CodeService:
    """Answers from the parsed graph. The first question in a repository starts its index."""

    index = _methods.Download(
        service="firsthand.v1.CodeService",
        name="Index",
        request=IndexRequest,
        response=IndexEvent,
        served_by="repo-indexer",
        deadline=7200,
        doc="Indexes a repository, and reports progress until its code can be queried.",
    )
    list_repos = _methods.Unary(
        service="firsthand.v1.CodeService",
        name="ListRepos",
        request=ListReposRequest,
        response=ListReposResponse,
        served_by="repo-indexer",
        deadline=30,
        doc="Lists the indexed repositories.",
    )
    defs = _methods.Unary(
        service="firsthand.v1.CodeService",
        name="Defs",
        request=DefsRequest,
        response=CodeAnswer,
        served_by="repo-indexer",
        deadline=30,
        doc="Finds where a symbol is defined, or outlines a file.",
    )
    refs = _methods.Unary(
        service="firsthand.v1.CodeService",
        name="Refs",
        request=RefsRequest,
        response=CodeAnswer,
        served_by="repo-indexer",
        deadline=30,
        doc="Lists every use of a symbol.",
    )
    callers = _methods.Unary(
        service="firsthand.v1.CodeService",
        name="Callers",
        request=CallsRequest,
        response=CodeAnswer,
        served_by="repo-indexer",
        deadline=30,
        doc="Lists the sites that call a symbol.",
    )
    callees = _methods.Unary(
        service="firsthand.v1.CodeService",
        name="Callees",
        request=CallsRequest,
        response=CodeAnswer,
        served_by="repo-indexer",
        deadline=30,
        doc="Lists what a symbol calls.",
    )
