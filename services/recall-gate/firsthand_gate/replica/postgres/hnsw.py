"""Finds the nearest vectors, and keeps an HNSW index for each shelf that is large enough.

One index over all shelves would lose a small one's passages among the others'. So a small shelf is
searched whole, and a large one has a partial index that holds nothing else.
"""

from collections.abc import Mapping

import structlog
from pgvector import HalfVector

from firsthand.postgresql import Connection
from firsthand_gate.models.protocols import Vector
from firsthand_gate.replica.postgres import keys
from firsthand_gate.replica.postgres.database import INDEXING, SCHEMA, Database, fetch

# Comparing this many vectors takes about as long as a search of an index.
SMALLEST_INDEXED = 5_000
# pgvector indexes none longer.
MOST_DIMENSIONS = 4_000
# Among a million memories, pgvector's default of 64 missed 6% of the exact top ten. This takes 2.5
# times as long to build. More links for each vector (`m`) found no more.
BUILD = "ef_construction = 160"
# Half of this ef_search misses nearly twice as many.
SESSION = """SET hnsw.ef_search = 800; SET hnsw.iterative_scan = relaxed_order;
    SET hnsw.max_scan_tuples = 20000; SET hnsw.scan_mem_multiplier = 4"""
INDEXES = f"""SELECT relname::text, indisvalid FROM pg_index JOIN pg_class ON oid = indexrelid
    WHERE indrelid = '{SCHEMA}.vectors'::regclass AND relname LIKE 'near%'"""
PLACED = """SELECT coalesce(sum(passages), 0) FROM places
    WHERE shelf = $1 AND place = ANY(ARRAY['', $2])"""

log = structlog.get_logger()


def nearest(
    database: Database, vector: Vector, count: int, sizes: Mapping[int, int], repository: str
) -> list[int]:
    """Passages' numbers. `sizes` says which shelves to search, and how many passages each has."""

    def search(shelf: int, *, is_exact: bool) -> list[tuple[float, int]]:
        # A partial index is used only if the query spells its shelf, and never for a sum.
        among, places = f"shelf = {shelf}", []
        if repository:
            among = "places && $3::int8[]" + ("" if is_exact else f" AND {among}")
            places = [keys.places(shelf, ("", repository))]
        query = f"""SELECT vector <#> $1, passage FROM vectors WHERE {among}
            ORDER BY (vector <#> $1){" + 0, passage" if is_exact else ""} LIMIT $2"""
        return database.rows(query, HalfVector(vector), count, *places)

    found = []
    for shelf, size in sizes.items():
        if repository and size >= SMALLEST_INDEXED:
            ((size,),) = database.rows(PLACED, shelf, repository)
        near = search(shelf, is_exact=False) if size >= SMALLEST_INDEXED else []
        # An index comes back short when few of the passages near the vector pass the filter.
        found += near if len(near) == count else search(shelf, is_exact=True)
    return [passage for distance, passage in sorted(found)[:count] if distance < 0]


def build_missing(database: Database) -> None:
    """Neither searches nor writes wait for it."""
    large = """SELECT shelf FROM shelves, space WHERE passages >= $1 AND dimensions BETWEEN 1 AND $2
        AND passages - (SELECT count(*) FROM unembedded WHERE shelf = shelves.shelf) >= $1"""
    shelves = {shelf for (shelf,) in database.rows(large, SMALLEST_INDEXED, MOST_DIMENSIONS)}
    if all(dict(database.rows(INDEXES)).get(f"near_{shelf}") for shelf in shelves):
        return
    with database.alone(INDEXING) as connection:
        if connection is None:
            return
        for shelf in shelves:
            if not dict(fetch(connection, INDEXES)).get(name := f"near_{shelf}"):
                # A build that was cut short leaves an index that is not valid.
                connection.execute(f"DROP INDEX CONCURRENTLY IF EXISTS {name}")
                connection.execute(
                    f"""CREATE INDEX CONCURRENTLY {name} ON vectors
                    USING hnsw (vector halfvec_ip_ops) WITH ({BUILD}) WHERE shelf = {shelf}"""
                )
                log.info("index built", name=name)


def drop_all(connection: Connection) -> None:
    for name, _ in fetch(connection, INDEXES):
        connection.execute(f"DROP INDEX {name}")
