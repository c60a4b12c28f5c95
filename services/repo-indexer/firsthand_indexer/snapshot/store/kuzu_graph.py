"""The only module that knows Kuzu: it writes a generation's graph, and queries it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, chdir, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from firsthand.errors import BadInput, Corrupt
from firsthand_indexer.model.nodes import Link, Node
from firsthand_indexer.model.symbols import Symbol

if TYPE_CHECKING:
    import kuzu

# TABLE is a word of Kuzu's own. Commits and authors are found when asked for, and never stored.
LABELS = {"file": "File", "table": "DbTable", "endpoint": "Endpoint", "env": "Env"}
SYMBOL = "Symbol"
# These exist even when empty, so that a query of one finds nothing and does not fail. Any other
# kind or pair of ends that a domain makes is added.
RELATIONS = {
    "CALLS": (SYMBOL, SYMBOL),
    "REFERENCES": (SYMBOL, SYMBOL),
    "IMPORTS": (SYMBOL, SYMBOL),
    "INHERITS": (SYMBOL, SYMBOL),
    "IMPLEMENTS": (SYMBOL, SYMBOL),
    "OVERRIDES": (SYMBOL, SYMBOL),
    "USES_FIXTURE": (SYMBOL, SYMBOL),
    "DEFINES": (SYMBOL, SYMBOL),
    "SERVES": (SYMBOL, "Endpoint"),
    "REQUESTS": (SYMBOL, "Endpoint"),
    "READS": (SYMBOL, "Env"),
    "SETS": (SYMBOL, "Env"),
    "QUERIES": (SYMBOL, "DbTable"),
    "FOREIGN_KEY": ("DbTable", "DbTable"),
    "COVERS": (SYMBOL, SYMBOL),
    "CHANGED_WITH": ("File", "File"),
}
# Edges load several times as fast by a number as by an id.
_KEYS = "key INT64 PRIMARY KEY, id STRING"
_SYMBOL_COLUMNS = (
    f"{_KEYS}, symbol STRING, name STRING, kind STRING, path STRING, line INT64, end_line INT64,"
    " signature STRING, doc STRING, is_test BOOLEAN"
)
_NODE_COLUMNS = f"{_KEYS}, name STRING, path STRING, line INT64, detail STRING"
_LINK_COLUMNS = (
    "domain STRING, derivation STRING, confidence DOUBLE, path STRING, line INT64, detail STRING"
)
SCHEMA = (
    "(:Symbol {id, symbol, name, kind, path, line, end_line, signature, doc, is_test}); "
    f"(:{'|'.join(LABELS.values())} {{id, name, path, line, detail}}); "
    f"[:{'|'.join(RELATIONS)} {{domain, derivation, confidence, path, line, detail}}]"
)
_CSV_OPTIONS = """(HEADER=false, AUTO_DETECT=false, QUOTE='"', ESCAPE='"', PARALLEL=false)"""

# Kuzu's defaults claim most of the machine's memory, and 8 TB of address space.
SMALLEST_POOL_BYTES = 256 << 20
POOL_BYTES_PER_CSV_BYTE = 2
SMALLEST_DATABASE_BYTES = 1 << 32
THREADS = 2


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    more: bool


def write(
    file: Path, symbols: Iterable[Symbol], nodes: Iterable[Node], links: Iterable[Link]
) -> None:
    """Loads a new database and checks it. An edge with a missing end is left out.

    For a worker: it changes the working directory, so that no path of a user's enters a statement.
    """
    with chdir(file.parent):
        with ExitStack() as opened:
            sheets = _Sheets(opened)
            symbol_count = sheets.add_symbols(symbols)
            sheets.add_nodes(nodes)
            sheets.add_links(links)
        tables = list(sheets.streams)
        del sheets  # Its keys are not needed while Kuzu takes its own memory.
        size = sum(_csv_name(table).stat().st_size for table in tables)
        with _connected(file, size * POOL_BYTES_PER_CSV_BYTE, read_only=False) as connection:
            for statement in _statements(tables):
                connection.execute(statement)
        for table in tables:
            _csv_name(table).unlink()
    stored = query(file, "MATCH (s:Symbol) RETURN count(*)", max_rows=1, seconds=60).rows[0][0]
    if stored != symbol_count:
        raise Corrupt("The graph that was written lacks symbols.")


def query(file: Path, cypher: str, *, max_rows: int, seconds: float) -> Rows:
    """Runs a statement on the database opened read-only. The caller refuses what reaches files."""
    with _connected(file, 0, read_only=True) as connection:
        connection.set_query_timeout(math.ceil(seconds * 1000))
        try:
            results = connection.execute(cypher)
        except RuntimeError as error:
            raise BadInput(f"The query failed: {error}", f"The graph is {SCHEMA}.") from error
        with closing(results[-1] if isinstance(results, list) else results) as result:
            rows = tuple(map(tuple, result.get_n(max_rows)))
            return Rows(tuple(result.get_column_names()), rows, result.has_next())


class _Sheets:
    """A CSV file for each node table, and for each relation between two of them.

    The csv module looks at each character twice, which took half of a build's time.
    """

    def __init__(self, opened: ExitStack) -> None:
        self._opened = opened
        self.streams: dict[tuple[str, ...], TextIO] = {}
        self._keys: dict[str, tuple[str, int]] = {}

    def add_symbols(self, symbols: Iterable[Symbol]) -> int:
        for each in symbols:
            texts = (each.id, each.symbol, each.name, each.kind, each.path)
            rest = (each.line, each.end_line, _quoted(each.signature), _quoted(each.doc))
            self._add_node(SYMBOL, each.id, (*map(_quoted, texts), *rest, each.is_test))
        return len(self._keys)

    def add_nodes(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            prefix, _, name = node.id.partition(":")
            if prefix in LABELS:
                texts = map(_quoted, (node.id, name, node.path))
                self._add_node(LABELS[prefix], node.id, (*texts, node.line, _quoted(node.detail)))

    def add_links(self, links: Iterable[Link]) -> None:
        keys, quoted = self._keys, cache(_quoted)
        for source, target, kind, domain, derivation, confidence, path, line, detail, _ in links:
            if (start := keys.get(source)) and (end := keys.get(target)):
                how = f"{quoted(domain)},{quoted(derivation)},{confidence}"
                row = f"{start[1]},{end[1]},{how},{quoted(path)},{line},{quoted(detail)}\n"
                self._stream((kind, start[0], end[0])).write(row)

    def _add_node(self, label: str, node: str, values: Iterable[object]) -> None:
        if node not in self._keys:
            key = len(self._keys)
            self._keys[node] = (label, key)
            self._stream((label,)).write(f"{key},{','.join(map(str, values))}\n")

    def _stream(self, table: tuple[str, ...]) -> TextIO:
        if table not in self.streams:
            stream = _csv_name(table).open("w", encoding="utf-8", errors="replace", newline="")
            self.streams[table] = self._opened.enter_context(stream)
        return self.streams[table]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _csv_name(table: tuple[str, ...]) -> Path:
    return Path(f"{'-'.join(table)}.csv")


def _statements(tables: Sequence[tuple[str, ...]]) -> Iterator[str]:
    ends = {name: {pair} for name, pair in RELATIONS.items()}
    for name, source, target in (table for table in tables if len(table) > 1):
        ends.setdefault(name.upper(), set()).add((source, target))
    yield f"CREATE NODE TABLE {SYMBOL} ({_SYMBOL_COLUMNS})"
    for label in LABELS.values():
        yield f"CREATE NODE TABLE {label} ({_NODE_COLUMNS})"
    for name, pairs in ends.items():
        between = ", ".join(f"FROM {source} TO {target}" for source, target in sorted(pairs))
        yield f"CREATE REL TABLE {name} ({between}, {_LINK_COLUMNS})"
    for table in sorted(tables, key=len):
        options = _CSV_OPTIONS
        if len(table) > 1:
            options = f"{options[:-1]}, FROM='{table[1]}', TO='{table[2]}')"
        yield f"COPY {table[0]} FROM '{_csv_name(table)}' {options}"


@contextmanager
def _connected(file: Path, pool_bytes: int, *, read_only: bool) -> Iterator["kuzu.Connection"]:
    import kuzu

    pool_bytes += SMALLEST_POOL_BYTES
    largest = max(SMALLEST_DATABASE_BYTES, 1 << (4 * pool_bytes).bit_length())
    try:
        database = kuzu.Database(
            str(file),
            read_only=read_only,
            buffer_pool_size=pool_bytes,
            max_db_size=largest,
            max_num_threads=THREADS,
        )
    except (RuntimeError, IndexError) as error:
        raise Corrupt(f"The graph cannot be opened ({error}).", "Ask again.") from error
    with closing(database), closing(kuzu.Connection(database)) as connection:
        yield connection
