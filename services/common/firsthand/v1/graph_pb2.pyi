from firsthand.v1 import common_pb2 as _common_pb2
from firsthand.v1 import memory_pb2 as _memory_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EdgeDirection(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EDGE_DIRECTION_UNSPECIFIED: _ClassVar[EdgeDirection]
    EDGE_DIRECTION_IN: _ClassVar[EdgeDirection]
    EDGE_DIRECTION_OUT: _ClassVar[EdgeDirection]
    EDGE_DIRECTION_BOTH: _ClassVar[EdgeDirection]
EDGE_DIRECTION_UNSPECIFIED: EdgeDirection
EDGE_DIRECTION_IN: EdgeDirection
EDGE_DIRECTION_OUT: EdgeDirection
EDGE_DIRECTION_BOTH: EdgeDirection

class PathRequest(_message.Message):
    __slots__ = ("source", "target", "repo", "min_confidence", "domains", "hubs", "as_of", "scope", "user", "container", "caller", "across")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    HUBS_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    ACROSS_FIELD_NUMBER: _ClassVar[int]
    source: str
    target: str
    repo: str
    min_confidence: float
    domains: _containers.RepeatedScalarFieldContainer[str]
    hubs: bool
    as_of: str
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    caller: _common_pb2.Caller
    across: bool
    def __init__(self, source: _Optional[str] = ..., target: _Optional[str] = ..., repo: _Optional[str] = ..., min_confidence: _Optional[float] = ..., domains: _Optional[_Iterable[str]] = ..., hubs: _Optional[bool] = ..., as_of: _Optional[str] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., across: _Optional[bool] = ...) -> None: ...

class GraphNode(_message.Message):
    __slots__ = ("name", "kind", "domain", "path", "line", "repo")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    name: str
    kind: str
    domain: str
    path: str
    line: int
    repo: str
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., domain: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., repo: _Optional[str] = ...) -> None: ...

class PathResponse(_message.Message):
    __slots__ = ("edges", "weakest", "nodes", "state", "candidates", "notes")
    EDGES_FIELD_NUMBER: _ClassVar[int]
    WEAKEST_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    edges: _containers.RepeatedCompositeFieldContainer[_common_pb2.Edge]
    weakest: int
    nodes: _containers.RepeatedCompositeFieldContainer[GraphNode]
    state: _common_pb2.State
    candidates: _containers.RepeatedCompositeFieldContainer[GraphNode]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, edges: _Optional[_Iterable[_Union[_common_pb2.Edge, _Mapping]]] = ..., weakest: _Optional[int] = ..., nodes: _Optional[_Iterable[_Union[GraphNode, _Mapping]]] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., candidates: _Optional[_Iterable[_Union[GraphNode, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class RouteStart(_message.Message):
    __slots__ = ("node", "cost")
    NODE_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    node: str
    cost: int
    def __init__(self, node: _Optional[str] = ..., cost: _Optional[int] = ...) -> None: ...

class RouteRequest(_message.Message):
    __slots__ = ("repo", "starts", "target", "min_confidence", "domains", "hubs")
    REPO_FIELD_NUMBER: _ClassVar[int]
    STARTS_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    HUBS_FIELD_NUMBER: _ClassVar[int]
    repo: str
    starts: _containers.RepeatedCompositeFieldContainer[RouteStart]
    target: str
    min_confidence: float
    domains: _containers.RepeatedScalarFieldContainer[str]
    hubs: bool
    def __init__(self, repo: _Optional[str] = ..., starts: _Optional[_Iterable[_Union[RouteStart, _Mapping]]] = ..., target: _Optional[str] = ..., min_confidence: _Optional[float] = ..., domains: _Optional[_Iterable[str]] = ..., hubs: _Optional[bool] = ...) -> None: ...

class RouteResponse(_message.Message):
    __slots__ = ("start", "path")
    START_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    start: int
    path: PathResponse
    def __init__(self, start: _Optional[int] = ..., path: _Optional[_Union[PathResponse, _Mapping]] = ...) -> None: ...

class GraphQueryRequest(_message.Message):
    __slots__ = ("node", "search", "cypher", "kind", "direction", "min_confidence", "domains", "repo", "limit", "page")
    NODE_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    CYPHER_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    node: str
    search: str
    cypher: str
    kind: str
    direction: EdgeDirection
    min_confidence: float
    domains: _containers.RepeatedScalarFieldContainer[str]
    repo: str
    limit: int
    page: int
    def __init__(self, node: _Optional[str] = ..., search: _Optional[str] = ..., cypher: _Optional[str] = ..., kind: _Optional[str] = ..., direction: _Optional[_Union[EdgeDirection, str]] = ..., min_confidence: _Optional[float] = ..., domains: _Optional[_Iterable[str]] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ...) -> None: ...

class GraphQueryResponse(_message.Message):
    __slots__ = ("target", "nodes", "edges", "columns", "rows", "total", "next_page", "state", "candidates", "notes")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    EDGES_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    target: GraphNode
    nodes: _containers.RepeatedCompositeFieldContainer[GraphNode]
    edges: _containers.RepeatedCompositeFieldContainer[_common_pb2.Edge]
    columns: _containers.RepeatedScalarFieldContainer[str]
    rows: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Value]
    total: int
    next_page: int
    state: _common_pb2.State
    candidates: _containers.RepeatedCompositeFieldContainer[GraphNode]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, target: _Optional[_Union[GraphNode, _Mapping]] = ..., nodes: _Optional[_Iterable[_Union[GraphNode, _Mapping]]] = ..., edges: _Optional[_Iterable[_Union[_common_pb2.Edge, _Mapping]]] = ..., columns: _Optional[_Iterable[str]] = ..., rows: _Optional[_Iterable[_Union[_struct_pb2.Value, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., candidates: _Optional[_Iterable[_Union[GraphNode, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class GraphReportRequest(_message.Message):
    __slots__ = ("repo", "limit", "page", "community")
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    COMMUNITY_FIELD_NUMBER: _ClassVar[int]
    repo: str
    limit: int
    page: int
    community: int
    def __init__(self, repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., community: _Optional[int] = ...) -> None: ...

class ConnectedNode(_message.Message):
    __slots__ = ("name", "kind", "path", "line", "degree")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    name: str
    kind: str
    path: str
    line: int
    degree: int
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., degree: _Optional[int] = ...) -> None: ...

class Community(_message.Message):
    __slots__ = ("id", "label", "size", "symbols", "cohesion", "nodes", "members")
    ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    COHESION_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    id: int
    label: str
    size: int
    symbols: int
    cohesion: float
    nodes: _containers.RepeatedCompositeFieldContainer[ConnectedNode]
    members: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[int] = ..., label: _Optional[str] = ..., size: _Optional[int] = ..., symbols: _Optional[int] = ..., cohesion: _Optional[float] = ..., nodes: _Optional[_Iterable[_Union[ConnectedNode, _Mapping]]] = ..., members: _Optional[_Iterable[str]] = ...) -> None: ...

class CommunityLink(_message.Message):
    __slots__ = ("source", "target", "weight")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_FIELD_NUMBER: _ClassVar[int]
    source: int
    target: int
    weight: int
    def __init__(self, source: _Optional[int] = ..., target: _Optional[int] = ..., weight: _Optional[int] = ...) -> None: ...

class Part(_message.Message):
    __slots__ = ("path", "files", "doc", "names")
    PATH_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    DOC_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    path: str
    files: int
    doc: str
    names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, path: _Optional[str] = ..., files: _Optional[int] = ..., doc: _Optional[str] = ..., names: _Optional[_Iterable[str]] = ...) -> None: ...

class EntryPoint(_message.Message):
    __slots__ = ("name", "path", "line")
    NAME_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    name: str
    path: str
    line: int
    def __init__(self, name: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ...) -> None: ...

class GraphReportResponse(_message.Message):
    __slots__ = ("node_counts", "edge_counts", "most_connected", "communities", "links", "purpose", "languages", "parts", "entry_points", "commands", "routes", "tables", "total", "next_page", "state", "notes")
    class NodeCountsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class EdgeCountsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class LanguagesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    NODE_COUNTS_FIELD_NUMBER: _ClassVar[int]
    EDGE_COUNTS_FIELD_NUMBER: _ClassVar[int]
    MOST_CONNECTED_FIELD_NUMBER: _ClassVar[int]
    COMMUNITIES_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    PURPOSE_FIELD_NUMBER: _ClassVar[int]
    LANGUAGES_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    ENTRY_POINTS_FIELD_NUMBER: _ClassVar[int]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    ROUTES_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    node_counts: _containers.ScalarMap[str, int]
    edge_counts: _containers.ScalarMap[str, int]
    most_connected: _containers.RepeatedCompositeFieldContainer[ConnectedNode]
    communities: _containers.RepeatedCompositeFieldContainer[Community]
    links: _containers.RepeatedCompositeFieldContainer[CommunityLink]
    purpose: str
    languages: _containers.ScalarMap[str, int]
    parts: _containers.RepeatedCompositeFieldContainer[Part]
    entry_points: _containers.RepeatedCompositeFieldContainer[EntryPoint]
    commands: _containers.RepeatedScalarFieldContainer[str]
    routes: _containers.RepeatedScalarFieldContainer[str]
    tables: _containers.RepeatedScalarFieldContainer[str]
    total: int
    next_page: int
    state: _common_pb2.State
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, node_counts: _Optional[_Mapping[str, int]] = ..., edge_counts: _Optional[_Mapping[str, int]] = ..., most_connected: _Optional[_Iterable[_Union[ConnectedNode, _Mapping]]] = ..., communities: _Optional[_Iterable[_Union[Community, _Mapping]]] = ..., links: _Optional[_Iterable[_Union[CommunityLink, _Mapping]]] = ..., purpose: _Optional[str] = ..., languages: _Optional[_Mapping[str, int]] = ..., parts: _Optional[_Iterable[_Union[Part, _Mapping]]] = ..., entry_points: _Optional[_Iterable[_Union[EntryPoint, _Mapping]]] = ..., commands: _Optional[_Iterable[str]] = ..., routes: _Optional[_Iterable[str]] = ..., tables: _Optional[_Iterable[str]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...
