"""The embedding work, which gates share. A gate holds a batch by its rows' locks, so a batch of a
gate that dies is free at once."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import orjson
from pgvector import HalfVector
from psycopg import RawServerCursor

from firsthand import disposable
from firsthand.postgresql import Connection
from firsthand_gate.models.protocols import Models, Vector
from firsthand_gate.replica import recent
from firsthand_gate.replica.postgres import hnsw, keys
from firsthand_gate.replica.postgres.database import Database, copy, fetch
from firsthand_gate.replica.vector_cache import Cache, digest

# The vectors go to another embedder only when no gate has had theirs loaded for this long.
UNUSED_SECONDS = 60.0
INHERITED_TOGETHER = 2000
ABANDONED = """SELECT FROM space WHERE name != $1 AND (name = ''
    OR greatest(used_at, pg_postmaster_start_time()) < now() - make_interval(secs => $2))"""


def use_space(database: Database, models: Models) -> bool:
    """Says that this gate has these models. False if the vectors are another embedder's."""
    if database.rows("UPDATE space SET used_at = now() WHERE name = $1 RETURNING 1", models.space):
        return True
    if not database.rows(ABANDONED, models.space, UNUSED_SECONDS):
        return False
    dimensions = len(models.embedder.embed(["A probe."])[0])
    with database.transaction() as connection:
        connection.execute("SELECT FROM state FOR UPDATE; LOCK unembedded IN EXCLUSIVE MODE")
        if fetch(connection, f"{ABANDONED} FOR UPDATE", models.space, UNUSED_SECONDS):
            hnsw.drop_all(connection)
            connection.execute(
                f"""TRUNCATE vectors; ALTER TABLE vectors ALTER vector TYPE halfvec({dimensions});
                ALTER TABLE vectors ALTER vector SET STORAGE MAIN;
                INSERT INTO unembedded SELECT number, shelf, shelf & 1 = 1, length(body) / 2
                FROM passages ON CONFLICT DO NOTHING"""
            )
            taken = "UPDATE space SET (name, dimensions, used_at) = ($1, $2, now())"
            connection.execute(taken, (models.space, dimensions))
        return _is_in_use(connection, models)


def embed_batch(database: Database, models: Models, among: Sequence[int] | None = None) -> int:
    """Embeds some passages that no other gate is at: memories first, and the newest first."""
    chosen, values = ("", []) if among is None else ("WHERE passage = ANY($1::int8[])", [among])
    claim = f"""SELECT passage, characters FROM unembedded {chosen}
        ORDER BY is_episode, passage DESC FOR UPDATE SKIP LOCKED"""
    with database.transaction() as connection:
        # A cursor locks only the rows that are fetched.
        with RawServerCursor(connection, "claim") as queue:
            queue.execute(claim, values)
            numbers, size = [], 0
            while size < recent.BATCH_CHARACTERS and (row := queue.fetchone()):
                numbers.append(row[0])
                size += row[1]
        if not (numbers and _is_in_use(connection, models)):
            return 0
        return _place(connection, models, numbers, models.embedder.embed)


def inherit(database: Database, models: Models, path: Path) -> Iterator[None]:
    """Takes over what this gate had worked out before the store moved, and removes that file."""
    cache = Cache(path)

    def cached(texts: Sequence[str]) -> list[Vector | None]:
        digests = list(map(digest, texts))
        return list(map(cache.vectors(models.space, digests).get, digests))

    claim = """SELECT passage FROM unembedded WHERE passage > $1
        ORDER BY passage LIMIT $2 FOR UPDATE SKIP LOCKED"""
    numbers = [-1]
    while numbers and path.exists():
        with database.transaction() as connection:
            numbers = [n for (n,) in fetch(connection, claim, numbers[-1], INHERITED_TOGETHER)]
            if not _is_in_use(connection, models):
                return
            _place(connection, models, numbers, cached)
        yield
    listed = "SELECT id FROM uncompared WHERE id > $1 ORDER BY id LIMIT $2"
    ids = [""]
    while path.exists() and (
        ids := [key for (key,) in database.rows(listed, ids[-1], INHERITED_TOGETHER)]
    ):
        by_digest = {digest(key): key for key in ids}
        done = [by_digest[each] for each in cache.compared(by_digest)]
        database.rows("DELETE FROM uncompared WHERE id = ANY($1::text[])", done)
    disposable.discard(path)


def _is_in_use(connection: Connection, models: Models) -> bool:
    return bool(fetch(connection, "SELECT FROM space WHERE name = $1", models.space))


def _place(
    connection: Connection,
    models: Models,
    numbers: Sequence[int],
    embed: Callable[[Sequence[str]], Sequence[Vector | None]],
) -> int:
    query = "SELECT number, shelf, places, body FROM passages WHERE number = ANY($1::int8[])"
    passages = fetch(connection, query, numbers)
    texts = [orjson.loads(body)[0] for *_, body in passages]
    done, rows = [], []
    for (number, shelf, places, _), text, vector in zip(passages, texts, embed(texts), strict=True):
        if vector is not None:
            done.append(number)
            if models.reads_script(text):
                rows.append((number, shelf, keys.places(shelf, places), HalfVector(vector)))
    copy(connection, "vectors", "int8 int8 int8[] halfvec", rows)
    fetch(connection, "DELETE FROM unembedded WHERE passage = ANY($1::int8[])", done)
    return len(done)
