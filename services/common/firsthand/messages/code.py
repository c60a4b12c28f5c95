# Generated from proto/ by `make proto`. Do not edit.
"""Questions about a repository's code."""

from __future__ import annotations

from collections.abc import Mapping as _Mapping
from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from enum import StrEnum as _StrEnum

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common


class ChangeKind(_StrEnum):
    """What a change did to a definition."""

    UNSPECIFIED = ""
    """Not set."""
    ADDED = "added"
    """It is new."""
    CHANGED = "changed"
    """Its lines changed, or an import that it uses."""
    SIGNATURE = "signature"
    """A function's signature changed."""
    REMOVED = "removed"
    """It is gone, or has another name or file."""


class Risk(_StrEnum):
    """How much attention a change deserves. It orders a review, and is no probability."""

    UNSPECIFIED = ""
    """Not set."""
    LOW = "low"
    """Nothing stands out."""
    MEDIUM = "medium"
    """It is untested, widely used, or behind a route or a table."""
    HIGH = "high"
    """It breaks a use, or has several of those risks."""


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
    cause: str = _field(default="", metadata={"doc": "Why the state is not `ready`."})
    edges: int = _field(default=0, metadata={"doc": "Edges between symbols."})
    languages: _Mapping[str, int] = _field(
        default_factory=dict, metadata={"doc": "Source files indexed, by language."}
    )
    domains: _Mapping[str, DomainStatus] = _field(
        default_factory=dict, metadata={"doc": "The state of each domain, and of the SCIP layer."}
    )
    skipped: tuple[Skipped, ...] = _field(
        default=(),
        metadata={
            "doc": "What was left out or read only in part, up to 10,000 entries. Ignored files are not listed."
        },
    )
    skipped_total: int = _field(default=0, metadata={"doc": "The number of such entries."})
    generation: int = _field(
        default=0, metadata={"doc": "The number of the generation on disk; 0 before the first."}
    )
    generation_state: _common.State = _field(
        default=_common.State.UNSPECIFIED,
        metadata={"doc": "Whether that generation, which Cypher reads, holds every change."},
    )
    progress: _common.Progress | None = _field(
        default=None, metadata={"doc": "The index that is running, if one is."}
    )
    watched: bool = _field(
        default=False,
        metadata={
            "doc": "Whether its files are being followed. If not, the next question catches up first."
        },
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Trouble that does not touch the answers about code."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class DomainStatus:
    """One domain of a work tree's graph."""

    state: _common.State = _field(
        default=_common.State.UNSPECIFIED, metadata={"doc": "How complete and current it is."}
    )
    cause: str = _field(default="", metadata={"doc": "What is missing, and the next step."})
    nodes: int = _field(default=0, metadata={"doc": "The nodes that it stores."})
    edges: int = _field(default=0, metadata={"doc": "The edges that it stores."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class Skipped:
    """A file or folder that is not in the index, or not all of it."""

    path: str = _field(
        default="",
        metadata={
            "doc": "Its path, relative to the repository; for many files of one language, their number."
        },
    )
    reason: str = _field(default="", metadata={"doc": "Why."})
    partly: bool = _field(
        default=False,
        metadata={"doc": "Set when the rest of the file was read, as around a syntax error."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class DefsRequest:
    """Names what to find the definition of."""

    symbol: str = _field(
        default="",
        metadata={
            "doc": "A name, a dotted name, `path:line`, a file to outline, a folder to list, or `path:first-last` to read. Several are joined by commas."
        },
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    source: bool = _field(
        default=False,
        metadata={
            "doc": "Include each definition's lines. One that is over the budget is outlined, or cut with a note."
        },
    )
    budget: int = _field(
        default=0,
        metadata={"doc": "About how many tokens of source to give in all. The default is 4,000."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class RefsRequest:
    """Names what to find the uses of."""

    symbol: str = _field(default="", metadata={"doc": "A name, a dotted name or `path:line`."})
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    text: bool = _field(
        default=False,
        metadata={
            "doc": "Take `symbol` as exact text, and list the lines of every file that hold it."
        },
    )
    regex: bool = _field(
        default=False,
        metadata={
            "doc": "Take `symbol` as a regular expression, in Python's syntax. Like the next three, it implies `text`."
        },
    )
    ignore_case: bool = _field(default=False, metadata={"doc": "Match the text in any case."})
    whole_word: bool = _field(
        default=False, metadata={"doc": "Match the text only as whole words."}
    )
    path: str = _field(
        default="",
        metadata={
            "doc": "Search the text of only this file or folder, or of the files that match a pattern: `*.go`."
        },
    )
    across: bool = _field(
        default=False,
        metadata={"doc": "Also look in the other repositories that are indexed on this machine."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class CallsRequest:
    """Names the symbol to follow calls from."""

    symbol: str = _field(default="", metadata={"doc": "A name, a dotted name or `path:line`."})
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    depth: int = _field(
        default=0, metadata={"doc": "How many calls away to look, up to 100. The default is 1."}
    )
    across: bool = _field(
        default=False,
        metadata={"doc": "Also look in the other repositories that are indexed on this machine."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ImplsRequest:
    """Names the type or method to find the implementations of."""

    symbol: str = _field(default="", metadata={"doc": "A name, a dotted name or `path:line`."})
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class ImpactRequest:
    """Names what is about to change, or has changed."""

    symbol: str = _field(
        default="",
        metadata={
            "doc": "A name, a dotted name, `path:line`, a file, a folder, `table:NAME`, `commit:SHA`, or `A..B` for what B changed since it left A. Without it or `base`, the uncommitted changes."
        },
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(
        default=0, metadata={"doc": "Entries on a page of each list, up to 10,000."}
    )
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    depth: int = _field(
        default=0,
        metadata={"doc": "How many uses away to look, up to 100. The default is all the way."},
    )
    base: str = _field(
        default="",
        metadata={
            "doc": "A branch or a commit: review all that changed since the merge base, uncommitted work included."
        },
    )
    guesses: bool = _field(
        default=False,
        metadata={
            "doc": "Also list the tables that code only seems to name, which are guesses below 0.5."
        },
    )
    markdown: bool = _field(
        default=False, metadata={"doc": "Give the text as Markdown, for a pull request's comment."}
    )
    fail_on: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Exit with 3 if the change has one of: `broken`, `may_break`, `untested`, `stale`, `high_risk`."
        },
    )
    across: bool = _field(
        default=False,
        metadata={"doc": "Also look in the other repositories that are indexed on this machine."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class SymbolChange:
    """A definition that a change added, changed or removed."""

    symbol: str = _field(default="", metadata={"doc": "Its dotted name."})
    path: str = _field(default="", metadata={"doc": "The file, relative to the repository."})
    line: int = _field(
        default=0,
        metadata={
            "doc": "The line of its name, from 1. A removed one has the line that it last had."
        },
    )
    kind: str = _field(default="", metadata={"doc": "What it is: `function`, `class` and so on."})
    change: ChangeKind = _field(
        default=ChangeKind.UNSPECIFIED, metadata={"doc": "What happened to it."}
    )
    risk: Risk = _field(
        default=Risk.UNSPECIFIED, metadata={"doc": "How much attention it deserves."}
    )
    signature: str = _field(default="", metadata={"doc": "Its signature."})
    old_signature: str = _field(
        default="", metadata={"doc": "Its earlier signature, if that was another."}
    )
    users: int = _field(default=0, metadata={"doc": "The definitions that use it directly."})
    breaks: int = _field(
        default=0, metadata={"doc": "Its entries in `broken` at confidence 0.8 and above."}
    )
    may_break: int = _field(default=0, metadata={"doc": "Its other entries in `broken`."})
    tests: int | None = _field(
        default=None,
        metadata={
            "doc": "The tests that reach it at confidence 0.5 and above. Unset when they were not looked for."
        },
    )
    untested: bool = _field(
        default=False,
        metadata={"doc": "Set for a function that no test was found to reach in any way."},
    )
    endpoints: tuple[str, ...] = _field(default=(), metadata={"doc": "The routes that reach it."})
    tables: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The tables that it or its dependants touch."}
    )
    is_test: bool = _field(
        default=False, metadata={"doc": "Whether it is a test, or in a file of tests."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class BrokenUse:
    """A use that no longer fits a changed signature, or that names something removed."""

    symbol: str = _field(default="", metadata={"doc": "The symbol that holds the use."})
    path: str = _field(default="", metadata={"doc": "The file, relative to the repository."})
    line: int = _field(default=0, metadata={"doc": "The line, from 1."})
    domain: str = _field(default="", metadata={"doc": "Always `code`."})
    derivation: str = _field(default="", metadata={"doc": "How the use was found."})
    confidence: float = _field(
        default=0.0, metadata={"doc": "From 0 to 1. Below 0.8 it may break; read it."}
    )
    source_line: str = _field(default="", metadata={"doc": "Its line of source."})
    via: str = _field(default="", metadata={"doc": "The changed symbol."})
    reason: str = _field(default="", metadata={"doc": "What does not fit."})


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
        default=0.0,
        metadata={
            "doc": "From 0 to 1. Below 0.8 it is a guess. Past depth 1, that of the weakest edge on the way."
        },
    )
    kind: str = _field(
        default="",
        metadata={
            "doc": "For a definition, what it is (`class`, `method`); for a use, the edge's kind (`calls`)."
        },
    )
    source_line: str = _field(
        default="", metadata={"doc": "A use's line of source; a definition's is in `signature`."}
    )
    signature: str = _field(default="", metadata={"doc": "A definition's signature."})
    doc: str = _field(
        default="", metadata={"doc": "The first line of a definition's documentation."}
    )
    end_line: int = _field(default=0, metadata={"doc": "A definition's last line."})
    depth: int = _field(
        default=0,
        metadata={
            "doc": "How many edges away from the target it is; in an outline, how deeply it is nested."
        },
    )
    via: str = _field(default="", metadata={"doc": "The symbol at the other end of its edge."})
    definition: Location | None = _field(
        default=None,
        metadata={
            "doc": "For `callees`, where the called symbol is defined; `path` and `line` are those of the call."
        },
    )
    source: str = _field(
        default="",
        metadata={
            "doc": "A definition's lines, each after its number, when `source` was asked for."
        },
    )
    source_note: str = _field(
        default="", metadata={"doc": "What `source` leaves out, and how to read it."}
    )
    repo: str = _field(
        default="",
        metadata={
            "doc": "With `across`, the work tree that `path` is in, when that is another one."
        },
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
        default=(), metadata={"doc": "Memories anchored to this code. The gateway adds them."}
    )
    candidates_total: int = _field(default=0, metadata={"doc": "Candidates on all pages."})
    outline: bool = _field(
        default=False,
        metadata={"doc": "Set when the results are the outline of the target's file."},
    )
    mentions: tuple[CodeResult, ...] = _field(
        default=(),
        metadata={
            "doc": "Lines of any text file that spell the name and that nothing explains, the likeliest first. For `callees`, calls on values of unknown type. They are paged by themselves, and `next_page` does not count them."
        },
    )
    mentions_total: int = _field(default=0, metadata={"doc": "Mentions on all pages."})
    entries: tuple[FolderEntry, ...] = _field(
        default=(), metadata={"doc": "What lies directly in the folder that `defs` was given."}
    )
    entries_total: int = _field(default=0, metadata={"doc": "Entries on all pages."})
    mentions_complete: bool = _field(
        default=False,
        metadata={
            "doc": "Set when every text file was searched for the name, so that no mention is missing."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class FolderEntry:
    """A file or a folder, inside a folder."""

    name: str = _field(default="", metadata={"doc": "Its name. A folder's ends in `/`."})
    files: int = _field(
        default=0, metadata={"doc": "The files that it holds at any depth; 1 for a file."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ImpactAnswer:
    """What a change may affect. Each list is paged by itself, nearest and resolved entries
    first."""

    target: Location | None = _field(
        default=None,
        metadata={
            "doc": "The symbol or file that was asked about. Unset for the uncommitted changes, or when ambiguous."
        },
    )
    results: tuple[CodeResult, ...] = _field(
        default=(),
        metadata={
            "doc": "The code that depends on it, tests aside: one entry for each symbol, at its nearest use."
        },
    )
    total: int = _field(default=0, metadata={"doc": "Results on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if any list has one."}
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
        metadata={"doc": "Memories anchored to the changed code. The gateway adds them."},
    )
    changed: tuple[Location, ...] = _field(
        default=(),
        metadata={
            "doc": "The definitions that were taken to change. A removed one has the line that it last had."
        },
    )
    tests: tuple[CodeResult, ...] = _field(
        default=(),
        metadata={"doc": "The tests that reach it through the code, each at its definition."},
    )
    measured_tests: tuple[_common.Edge, ...] = _field(
        default=(), metadata={"doc": "The tests that ran it, by coverage data."}
    )
    tables: tuple[_common.Edge, ...] = _field(
        default=(), metadata={"doc": "The tables that it or its dependants touch."}
    )
    endpoints: tuple[_common.Edge, ...] = _field(
        default=(), metadata={"doc": "The endpoints that it or its dependants serve."}
    )
    co_changed: tuple[_common.Edge, ...] = _field(
        default=(), metadata={"doc": "The files that tend to change with its files."}
    )
    totals: _Mapping[str, int] = _field(
        default_factory=dict,
        metadata={"doc": "The length of each list over all pages, by the list's name."},
    )
    mentions: tuple[CodeResult, ...] = _field(
        default=(),
        metadata={
            "doc": "Lines of any text file that spell a changed name and that nothing explains, the likeliest first. They are not followed."
        },
    )
    compared: str = _field(default="", metadata={"doc": "For a change, what was compared."})
    changes: tuple[SymbolChange, ...] = _field(
        default=(),
        metadata={"doc": "For a change, each definition that it touched, riskiest first."},
    )
    broken: tuple[BrokenUse, ...] = _field(
        default=(), metadata={"doc": "The uses that it breaks, then those that it may break."}
    )
    commands: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "For a change, the commands that run the tests which may reach it."},
    )
    findings: _Mapping[str, int] = _field(
        default_factory=dict,
        metadata={
            "doc": "For a change, how many there are on all pages of each finding that `fail_on` takes."
        },
    )
    quick_commands: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Commands for only the measured and resolved tests, when those are under half of all."
        },
    )
    mentions_total: int = _field(default=0, metadata={"doc": "Mentions on all pages."})
    mentions_complete: bool = _field(
        default=False,
        metadata={
            "doc": "Set when every text file was searched for every changed name, so that no mention is missing."
        },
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
    impls = _methods.Unary(
        service="firsthand.v1.CodeService",
        name="Impls",
        request=ImplsRequest,
        response=CodeAnswer,
        served_by="repo-indexer",
        deadline=30,
        doc="Lists a type's subclasses and implementations, or a method's overrides.",
    )
    impact = _methods.Unary(
        service="firsthand.v1.CodeService",
        name="Impact",
        request=ImpactRequest,
        response=ImpactAnswer,
        served_by="repo-indexer",
        deadline=60,
        doc="Lists what depends on a symbol, a file or a change, and the tests that reach it.",
    )
