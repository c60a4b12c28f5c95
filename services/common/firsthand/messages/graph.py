# Generated from proto/ by `make proto`. Do not edit.
"""Questions about the whole repository graph, across its domains."""

from __future__ import annotations

from collections.abc import Mapping as _Mapping
from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from enum import StrEnum as _StrEnum
from typing import Any as _Any

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common
from firsthand.messages import memory as _memory


class EdgeDirection(_StrEnum):
    """Which of a node's edges to list."""

    UNSPECIFIED = ""
    """Not set; taken as both."""
    IN = "in"
    """Those that enter it."""
    OUT = "out"
    """Those that leave it."""
    BOTH = "both"
    """All of them."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class PathRequest:
    """Names the two ends of a path."""

    source: str = _field(
        default="",
        metadata={
            "doc": "A symbol, `table:NAME`, `endpoint:METHOD /route`, `commit:SHA`, `file:PATH`, `author:NAME`, `entity:NAME` or `memory:ID`."
        },
    )
    target: str = _field(default="", metadata={"doc": "The other end, spelt in the same way."})
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    min_confidence: float = _field(
        default=0.0, metadata={"doc": "Follow only edges of this confidence or more, from 0 to 1."}
    )
    domains: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Follow only edges of these domains: code, git, schema, http, config, coverage, memory, link."
        },
    )
    hubs: bool = _field(
        default=False,
        metadata={
            "doc": "Also pass through hubs, such as an author, a commit or a function that everything calls."
        },
    )
    as_of: str = _field(
        default="", metadata={"doc": "Follow the memories that were true at this date."}
    )
    scope: _memory.ReadScope = _field(
        default=_memory.ReadScope.UNSPECIFIED,
        metadata={"doc": "Which scopes of memory to read. The default is all three."},
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )
    across: bool = _field(
        default=False,
        metadata={"doc": "Also look in the other repositories that are indexed on this machine."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class GraphNode:
    """A symbol, file, table, endpoint, commit or author; in a path, also an entity or a
    memory."""

    name: str = _field(default="", metadata={"doc": "The node, spelt as `path` takes it."})
    kind: str = _field(
        default="",
        metadata={"doc": "What it is: `function`, `class`, `file`, `table`, `endpoint` and so on."},
    )
    domain: str = _field(default="", metadata={"doc": "The domain that it comes from."})
    path: str = _field(default="", metadata={"doc": "The file that defines it, if one does."})
    line: int | None = _field(
        default=None, metadata={"doc": "The line of its name in that file, from 1."}
    )
    repo: str = _field(
        default="",
        metadata={"doc": "With `across`, the work tree that it is in, when that is another one."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class PathResponse:
    """A route between two nodes."""

    edges: tuple[_common.Edge, ...] = _field(
        default=(),
        metadata={
            "doc": "The steps in order from the source. Each edge keeps its own direction, so a step may be walked from its target to its source. Empty when there is no path."
        },
    )
    weakest: int | None = _field(
        default=None,
        metadata={
            "doc": "The index in `edges`, from 0, of the first edge of the lowest confidence."
        },
    )
    nodes: tuple[GraphNode, ...] = _field(
        default=(),
        metadata={
            "doc": "The nodes in order from the source: one more than the edges. Empty when there is no path."
        },
    )
    state: _common.State = _field(
        default=_common.State.UNSPECIFIED,
        metadata={"doc": "How complete and current the answer is."},
    )
    candidates: tuple[GraphNode, ...] = _field(
        default=(), metadata={"doc": "What an ambiguous end could mean."}
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What is missing from the answer, and why."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class RouteStart:
    """A node where a route may begin."""

    node: str = _field(
        default="",
        metadata={
            "doc": "The node, spelt as `path` takes it. One that is unknown or ambiguous is passed over."
        },
    )
    cost: int = _field(default=0, metadata={"doc": "The edges already walked to reach it."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class RouteRequest:
    """Asks for the cheapest route from any start to the target."""

    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    starts: tuple[RouteStart, ...] = _field(
        default=(),
        metadata={
            "doc": "Where the route may begin. Among routes of one cost, an earlier start wins."
        },
    )
    target: str = _field(
        default="",
        metadata={
            "doc": "Where it ends. An unknown target is an error, also when there are no starts."
        },
    )
    min_confidence: float = _field(default=0.0, metadata={"doc": "As in `PathRequest`."})
    domains: tuple[str, ...] = _field(default=(), metadata={"doc": "As in `PathRequest`."})
    hubs: bool = _field(default=False, metadata={"doc": "As in `PathRequest`."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class RouteResponse:
    """The cheapest route."""

    start: int | None = _field(
        default=None,
        metadata={
            "doc": "The index of the start that it leaves from. Unset when there is no route."
        },
    )
    path: PathResponse | None = _field(
        default=None,
        metadata={
            "doc": "The route. When the start is the target itself it has one node and no edges."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class GraphQueryRequest:
    """One of three questions: `node`, `search` or `cypher`."""

    node: str = _field(
        default="", metadata={"doc": "List this node's edges. It is spelt as for `path`."}
    )
    search: str = _field(
        default="",
        metadata={"doc": "Find the nodes whose names hold this text. `*` stands for anything."},
    )
    cypher: str = _field(default="", metadata={"doc": "Run this read-only Cypher statement."})
    kind: str = _field(
        default="",
        metadata={
            "doc": "With `node`, only edges of this kind; otherwise, only nodes of this kind."
        },
    )
    direction: EdgeDirection = _field(
        default=EdgeDirection.UNSPECIFIED,
        metadata={"doc": "With `node`, which edges to list. The default is both."},
    )
    min_confidence: float = _field(
        default=0.0,
        metadata={"doc": "With `node`, only edges of this confidence or more, from 0 to 1."},
    )
    domains: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Only nodes or edges of these domains: code, git, schema, http, coverage."
        },
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class GraphQueryResponse:
    """Nodes, edges or rows, according to the question."""

    target: GraphNode | None = _field(
        default=None, metadata={"doc": "The node whose edges are listed."}
    )
    nodes: tuple[GraphNode, ...] = _field(
        default=(),
        metadata={"doc": "The nodes that were found; with `node`, the far end of each edge."},
    )
    edges: tuple[_common.Edge, ...] = _field(
        default=(), metadata={"doc": "The node's edges, resolved ones first."}
    )
    columns: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The names of a Cypher answer's columns."}
    )
    rows: tuple[_Any, ...] = _field(
        default=(), metadata={"doc": "Its rows, each a list with a value for each column."}
    )
    total: int = _field(default=0, metadata={"doc": "Results on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )
    state: _common.State = _field(
        default=_common.State.UNSPECIFIED,
        metadata={"doc": "How complete and current the answer is."},
    )
    candidates: tuple[GraphNode, ...] = _field(
        default=(), metadata={"doc": "What an ambiguous name could mean."}
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What is missing from the answer, and why."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class GraphReportRequest:
    """Asks for an overview of a repository."""

    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(
        default=0,
        metadata={
            "doc": "Communities and most connected nodes on a page, up to 10,000 of each. The text shows them only when this or `page` is given."
        },
    )
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    community: int = _field(
        default=0,
        metadata={"doc": "The id of a community whose `members` are to be given in full."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ConnectedNode:
    """A node and how connected it is."""

    name: str = _field(default="", metadata={"doc": "The node, spelt as `path` takes it."})
    kind: str = _field(default="", metadata={"doc": "What it is."})
    path: str = _field(default="", metadata={"doc": "The file that defines it, if one does."})
    line: int | None = _field(
        default=None, metadata={"doc": "The line of its name in that file, from 1."}
    )
    degree: int = _field(
        default=0, metadata={"doc": "The other nodes that a resolved edge joins it to."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Community:
    """Files, tables and endpoints that are joined more to each other than to the rest."""

    id: int = _field(default=0, metadata={"doc": "Its rank by size, from 1."})
    label: str = _field(
        default="", metadata={"doc": "The folders or files that most of it lies in."}
    )
    size: int = _field(default=0, metadata={"doc": "How many members it has."})
    symbols: int = _field(default=0, metadata={"doc": "The symbols that its files define."})
    cohesion: float = _field(
        default=0.0,
        metadata={"doc": "The share of its edges' weight that stays inside it, from 0 to 1."},
    )
    nodes: tuple[ConnectedNode, ...] = _field(
        default=(), metadata={"doc": "Its most connected nodes."}
    )
    members: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "Its most connected members, up to 50, spelt as `path` takes them."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class CommunityLink:
    """The edges between two communities."""

    source: int = _field(
        default=0, metadata={"doc": "The id of the community that most of them leave."}
    )
    target: int = _field(default=0, metadata={"doc": "The id of the other."})
    weight: int = _field(default=0, metadata={"doc": "The pairs of nodes that they join."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    """A folder or a file of the project's own code."""

    path: str = _field(
        default="",
        metadata={
            "doc": "A file, a folder ending in `/`, or `folder/*` for the files directly in a folder."
        },
    )
    files: int = _field(default=0, metadata={"doc": "Its source files."})
    doc: str = _field(
        default="", metadata={"doc": "The first line of its package's or module's documentation."}
    )
    names: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Its largest and most used classes and functions. Given for the eight largest parts."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class EntryPoint:
    """A place where execution starts."""

    name: str = _field(
        default="",
        metadata={"doc": "The command, function or application object, if it has a name."},
    )
    path: str = _field(default="", metadata={"doc": "The file, relative to the repository."})
    line: int = _field(default=0, metadata={"doc": "The line, from 1."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class GraphReportResponse:
    """An overview of a repository."""

    node_counts: _Mapping[str, int] = _field(
        default_factory=dict, metadata={"doc": "Nodes, by kind."}
    )
    edge_counts: _Mapping[str, int] = _field(
        default_factory=dict, metadata={"doc": "Edges, by `DOMAIN.KIND`."}
    )
    most_connected: tuple[ConnectedNode, ...] = _field(
        default=(), metadata={"doc": "The most connected nodes of the project's own code."}
    )
    communities: tuple[Community, ...] = _field(
        default=(), metadata={"doc": "This page's communities, largest first."}
    )
    links: tuple[CommunityLink, ...] = _field(
        default=(), metadata={"doc": "The links between this page's communities, heaviest first."}
    )
    purpose: str = _field(
        default="",
        metadata={"doc": "What the project says that it is, in a manifest or its README."},
    )
    languages: _Mapping[str, int] = _field(
        default_factory=dict,
        metadata={
            "doc": "The files of its own code, by language. Tests, examples and foreign code are not counted."
        },
    )
    parts: tuple[Part, ...] = _field(
        default=(), metadata={"doc": "Its own code's parts, largest first."}
    )
    entry_points: tuple[EntryPoint, ...] = _field(
        default=(), metadata={"doc": "Where execution starts."}
    )
    commands: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Commands that build, test and run it. They are read from its files, and were not tried."
        },
    )
    routes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The routes that its own code declares."}
    )
    tables: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Its tables, those that most code touches first."}
    )
    total: int = _field(default=0, metadata={"doc": "Communities on all pages."})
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


class GraphService:
    """Follows the edges between code, git, schema, HTTP and coverage."""

    path = _methods.Unary(
        service="firsthand.v1.GraphService",
        name="Path",
        request=PathRequest,
        response=PathResponse,
        served_by="repo-indexer",
        deadline=30,
        doc="Finds the shortest route between two nodes. The gateway joins memory to it.",
    )
    graph_query = _methods.Unary(
        service="firsthand.v1.GraphService",
        name="GraphQuery",
        request=GraphQueryRequest,
        response=GraphQueryResponse,
        served_by="repo-indexer",
        deadline=30,
        doc="Finds nodes, lists a node's neighbours, or runs read-only Cypher.",
    )
    graph_report = _methods.Unary(
        service="firsthand.v1.GraphService",
        name="GraphReport",
        request=GraphReportRequest,
        response=GraphReportResponse,
        served_by="repo-indexer",
        deadline=120,
        doc="Describes the graph: its most connected nodes and its communities.",
    )


class RouteService:
    """The part of a path that lies in a repository graph, for the gateway's join with
    memory."""

    route = _methods.Unary(
        service="firsthand.v1.RouteService",
        name="Route",
        request=RouteRequest,
        response=RouteResponse,
        served_by="repo-indexer",
        deadline=30,
        doc="Finds the cheapest route from any of several nodes to one target.",
    )
