# Generated from proto/ by `make proto`. Do not edit.
"""Questions about a repository's git history and its test runs."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from datetime import datetime as _datetime
from enum import StrEnum as _StrEnum

from firsthand.rpc import methods as _methods

from firsthand.messages import code as _code
from firsthand.messages import common as _common


class HistoryView(_StrEnum):
    """A part of a history."""

    UNSPECIFIED = ""
    """Not set: the start of every part."""
    COMMITS = "commits"
    """The commits, newest first."""
    HOTSPOTS = "hotspots"
    """The files that change most often."""
    CONTRIBUTORS = "contributors"
    """The people who made the commits."""
    CO_CHANGE = "co_change"
    """The files that change together."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class IntentRequest:
    """Names the code to explain."""

    symbol: str = _field(
        default="",
        metadata={
            "doc": "`path:line` or `path:first-last` in any tracked file, a name, or a dotted name."
        },
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Blame records on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class Commit:
    """A commit. Its author is as `.mailmap` spells them."""

    sha: str = _field(default="", metadata={"doc": "The full hash."})
    author: str = _field(default="", metadata={"doc": "The author's name."})
    email: str = _field(default="", metadata={"doc": "The author's address."})
    authored_at: _datetime | None = _field(default=None, metadata={"doc": "When it was authored."})
    subject: str = _field(default="", metadata={"doc": "The first paragraph of its message."})
    path: str = _field(
        default="", metadata={"doc": "The name that the file in question had in this commit."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ChangedFile:
    """What a commit did to one file."""

    path: str = _field(default="", metadata={"doc": "The file's name after the commit."})
    old_path: str = _field(
        default="", metadata={"doc": "Its name before, when the commit renamed it."}
    )
    added: int | None = _field(
        default=None, metadata={"doc": "Lines added. Unset for a binary file."}
    )
    deleted: int | None = _field(
        default=None, metadata={"doc": "Lines deleted. Unset for a binary file."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class WholeCommit:
    """A commit with its message and its changes."""

    sha: str = _field(default="", metadata={"doc": "The full hash."})
    author: str = _field(default="", metadata={"doc": "The author's name."})
    email: str = _field(default="", metadata={"doc": "The author's address."})
    authored_at: _datetime | None = _field(default=None, metadata={"doc": "When it was authored."})
    message: str = _field(default="", metadata={"doc": "The whole message."})
    parents: tuple[str, ...] = _field(default=(), metadata={"doc": "The hashes of its parents."})
    files: tuple[ChangedFile, ...] = _field(
        default=(),
        metadata={"doc": "The files that it changed, up to 1,000, the one in question first."},
    )
    total_files: int = _field(default=0, metadata={"doc": "How many files it changed."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class BlameRecord:
    """Lines that one commit wrote last."""

    first_line: int = _field(
        default=0, metadata={"doc": "The first line, from 1, in the file as it is now."}
    )
    last_line: int = _field(default=0, metadata={"doc": "The last line."})
    commit: Commit | None = _field(
        default=None, metadata={"doc": "The commit. Unset for lines that are not committed yet."}
    )
    original_line: int = _field(
        default=0, metadata={"doc": "Where the first line stood in that commit."}
    )
    domain: str = _field(default="", metadata={"doc": "Always `git`."})
    derivation: str = _field(
        default="",
        metadata={"doc": "`blame`, or `blame_boundary` when a shallow clone hides older commits."},
    )
    confidence: float = _field(default=0.0, metadata={"doc": "From 0 to 1."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class IntentResponse:
    """Why some lines are as they are."""

    target: _code.Location | None = _field(
        default=None,
        metadata={
            "doc": "The symbol, or the line and the symbol that holds it. Unset when the name is ambiguous."
        },
    )
    commit: WholeCommit | None = _field(
        default=None,
        metadata={
            "doc": "For lines, the commit that wrote the first of them; for a symbol, the one that added it. Unset when that is not committed yet."
        },
    )
    blame: tuple[BlameRecord, ...] = _field(
        default=(), metadata={"doc": "This page's blame records, in the order of their lines."}
    )
    total: int = _field(default=0, metadata={"doc": "Blame records on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )
    state: _common.State = _field(
        default=_common.State.UNSPECIFIED,
        metadata={"doc": "How complete and current the answer is."},
    )
    candidates: tuple[_code.Location, ...] = _field(
        default=(), metadata={"doc": "What an ambiguous name could mean."}
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What is missing from the answer, and why."}
    )
    remembered: tuple[_common.Remembered, ...] = _field(
        default=(),
        metadata={"doc": "Decisions and constraints anchored to this code. The gateway adds them."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class HistoryRequest:
    """Names the code to give the history of."""

    symbol: str = _field(
        default="",
        metadata={
            "doc": "A file, a folder, a name, a dotted name or `path:line`. The default is the whole repository."
        },
    )
    view: HistoryView = _field(
        default=HistoryView.UNSPECIFIED,
        metadata={
            "doc": "Give only this part. By default `limit` and `page` apply to the commits, and the other parts show their first few."
        },
    )
    since: str = _field(
        default="", metadata={"doc": "Count only commits authored at this date or later."}
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class Contributor:
    """Someone who made commits."""

    name: str = _field(default="", metadata={"doc": "Their name, as `.mailmap` spells it."})
    email: str = _field(default="", metadata={"doc": "Their latest address."})
    commits: int = _field(default=0, metadata={"doc": "Their commits."})
    last_authored_at: _datetime | None = _field(
        default=None, metadata={"doc": "When they authored the latest."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Hotspot:
    """A file that changes often."""

    path: str = _field(default="", metadata={"doc": "Its present name."})
    commits: int = _field(
        default=0,
        metadata={"doc": "The commits that changed it, under any name, without bulk commits."},
    )
    authors: int = _field(default=0, metadata={"doc": "The people who made them."})
    last_authored_at: _datetime | None = _field(
        default=None, metadata={"doc": "When the latest was authored."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class CoChange:
    """A file that changes together with some code."""

    path: str = _field(default="", metadata={"doc": "The file."})
    changed_with: str = _field(
        default="", metadata={"doc": "The file or symbol that it changes with."}
    )
    commits: int = _field(default=0, metadata={"doc": "The commits that changed both."})
    domain: str = _field(default="", metadata={"doc": "Always `git`."})
    derivation: str = _field(default="", metadata={"doc": "Always `co_change`."})
    confidence: float = _field(
        default=0.0,
        metadata={
            "doc": "From 0 to 1, and always below 0.8: changing together does not prove a dependency."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class HistoryTotals:
    """How many results each part of a history has."""

    commits: int = _field(default=0, metadata={"doc": "Commits."})
    hotspots: int = _field(default=0, metadata={"doc": "Hotspots."})
    contributors: int = _field(default=0, metadata={"doc": "Contributors."})
    co_change: int = _field(
        default=0, metadata={"doc": "Files, or pairs of files, that change together."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class HistoryResponse:
    """The history of some code."""

    target: _code.Location | None = _field(
        default=None,
        metadata={
            "doc": "The symbol, file or folder. Unset for the whole repository, or when the name is ambiguous."
        },
    )
    commits: tuple[Commit, ...] = _field(
        default=(), metadata={"doc": "Its commits, newest first, without merges."}
    )
    hotspots: tuple[Hotspot, ...] = _field(
        default=(),
        metadata={"doc": "For a folder or the repository, the files that change most often."},
    )
    contributors: tuple[Contributor, ...] = _field(
        default=(), metadata={"doc": "The people who made the commits, busiest first."}
    )
    co_change: tuple[CoChange, ...] = _field(
        default=(), metadata={"doc": "The files that change together, strongest first."}
    )
    totals: HistoryTotals | None = _field(
        default=None, metadata={"doc": "The size of each part that was asked for."}
    )
    total: int = _field(
        default=0,
        metadata={"doc": "Results on all pages of the part that `limit` and `page` apply to."},
    )
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )
    state: _common.State = _field(
        default=_common.State.UNSPECIFIED,
        metadata={"doc": "How complete and current the answer is."},
    )
    candidates: tuple[_code.Location, ...] = _field(
        default=(), metadata={"doc": "What an ambiguous name could mean."}
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What is missing from the answer, and why."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class TestsRequest:
    """Names the code to find the tests of."""

    symbol: str = _field(
        default="",
        metadata={
            "doc": "A name, a dotted name, `path:line`, a file, `commit:SHA` or `A..B`. Without it or `base`, the uncommitted changes."
        },
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    base: str = _field(
        default="",
        metadata={
            "doc": "A branch or a commit: the tests of all that changed since the merge base, uncommitted included."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class TestResult:
    """A test that runs some code, or may."""

    symbol: str = _field(
        default="",
        metadata={
            "doc": "The test's dotted name; for one that is not in the graph, its name in the report."
        },
    )
    path: str = _field(
        default="", metadata={"doc": "Its file, relative to the repository, if known."}
    )
    line: int | None = _field(
        default=None, metadata={"doc": "The line of its name, from 1, if known."}
    )
    domain: str = _field(
        default="",
        metadata={"doc": "`coverage` for a measured test, `code` for one that is only reachable."},
    )
    derivation: str = _field(
        default="", metadata={"doc": "`measured`, `measured_stale` or `reachable`."}
    )
    confidence: float = _field(
        default=0.0,
        metadata={"doc": "From 0 to 1. For a reachable test, that of the weakest call on the way."},
    )
    measured: bool = _field(
        default=False, metadata={"doc": "Whether a coverage report shows that it ran the code."}
    )
    evidence: str = _field(
        default="",
        metadata={"doc": "The report and the lines that ran, or the calls that lead to the code."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class LineCoverage:
    """What the coverage reports say about a symbol's own lines."""

    covered: int = _field(default=0, metadata={"doc": "Lines that ran."})
    executable: int | None = _field(
        default=None,
        metadata={"doc": "Lines that could have run. Unset when the reports do not say."},
    )
    missing: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The lines that did not run, as ranges such as `12-14`."}
    )
    reports: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The reports, relative to the repository."}
    )
    stale: bool = _field(
        default=False, metadata={"doc": "Whether the source has changed since they were written."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class TestsResponse:
    """The tests of a symbol."""

    target: _code.Location | None = _field(
        default=None,
        metadata={"doc": "The symbol. Unset for a change, or when the name is ambiguous."},
    )
    results: tuple[TestResult, ...] = _field(
        default=(), metadata={"doc": "This page's tests: measured ones, then reachable ones."}
    )
    total: int = _field(default=0, metadata={"doc": "Tests on all pages."})
    total_measured: int = _field(default=0, metadata={"doc": "How many of them are measured."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )
    coverage: LineCoverage | None = _field(
        default=None, metadata={"doc": "Its lines' coverage. Unset when no report holds its file."}
    )
    state: _common.State = _field(
        default=_common.State.UNSPECIFIED,
        metadata={
            "doc": "How complete and current the answer is: `stale` when the coverage is older than the source."
        },
    )
    candidates: tuple[_code.Location, ...] = _field(
        default=(), metadata={"doc": "What an ambiguous name could mean."}
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What is missing from the answer, and why."}
    )
    compared: str = _field(default="", metadata={"doc": "For a change, what was compared."})
    commands: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "The commands that run the tests of all pages in the project's own runner, from its top folder."
        },
    )
    quick_commands: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Commands for only the measured and resolved tests, when those are under half of all."
        },
    )


class HistoryService:
    """Answers who changed code and why, and which tests run it."""

    intent = _methods.Unary(
        service="firsthand.v1.HistoryService",
        name="Intent",
        request=IntentRequest,
        response=IntentResponse,
        served_by="repo-indexer",
        deadline=60,
        doc="Gives the blame record of a line or a symbol, and the commit that introduced it.",
    )
    history = _methods.Unary(
        service="firsthand.v1.HistoryService",
        name="History",
        request=HistoryRequest,
        response=HistoryResponse,
        served_by="repo-indexer",
        deadline=60,
        doc="Gives the commits, contributors, hotspots and co-change of a file, a symbol or a folder.",
    )
    tests = _methods.Unary(
        service="firsthand.v1.HistoryService",
        name="Tests",
        request=TestsRequest,
        response=TestsResponse,
        served_by="repo-indexer",
        deadline=60,
        doc="Lists the tests that were measured to run a symbol, and those that only can reach it.",
    )
