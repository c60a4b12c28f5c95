"""SQL files: what each says, and the order in which they are replayed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from firsthand.text.decode import decode
from firsthand_indexer.analysis.facts import is_test_path

from .accesses import Access
from .changes import Change
from .script_splitter import dialect_of, split

EXTENSIONS = (".sql", ".ddl", ".pgsql", ".psql")
# Larger files are dumps of data.
MAX_SQL_BYTES = 64 * 1024 * 1024

_HAS_DDL = re.compile(r"\b(?:create|alter|drop|rename)\s", re.IGNORECASE)
_QUERY_NAME = re.compile(r"^--\s*name:\s*([\w-]+).*", re.MULTILINE)
# `1.down.sql`, `down.sql`, Flyway's `U1__x.sql`, and the folders of Sqitch and others.
_BACKWARDS = re.compile(
    r"(?:^|[/.])(?:down|undo)\.\w+$|(?:^|[/._-])(?:rollback|downgrade)\.\w+$|(?:^|/)U\d[\d._]*__"
    r"|(?:^|/)(?:down|revert|verify|rollbacks?)/",
    re.IGNORECASE,
)
_UP = re.compile(r"(?<=[_-])up(?=\.\w+$)")
# Flyway's prefix, a number or a timestamp, at the start of a file's or a folder's name.
_VERSION = re.compile(r"(?:^|/)[Vv]?(\d+(?:[._-]\d+)*)(?=[^/]*(?:/[^/]*)?$)")


@dataclass(frozen=True)
class SqlFile:
    changes: tuple[Change, ...] = ()
    problem: str = ""
    named: tuple[tuple[str, tuple[Access, ...]], ...] = ()


def read(path: str, content: bytes) -> SqlFile:
    if len(content) > MAX_SQL_BYTES:
        return SqlFile(problem=f"{path} is larger than {MAX_SQL_BYTES >> 20} MB")
    script = decode(content)
    named = tuple(_named(script))
    if not _HAS_DDL.search(script):
        return SqlFile(named=named)
    from . import ddl

    dialect = dialect_of(script)
    changes, unread = ddl.read(split(script, dialect), path, dialect)
    problem = f"{path}:{', '.join(map(str, unread))} has DDL that could not be read"
    return SqlFile(tuple(changes), problem if unread else "", named)


def _named(script: str) -> Iterator[tuple[str, tuple[Access, ...]]]:
    parts = _QUERY_NAME.split(script)
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        from .queries import accesses

        dialect = dialect_of(text)
        found = (
            each for statement in split(text, dialect) for each in accesses(statement, dialect)
        )
        yield name.replace("-", "_"), tuple(found)


def replay_order(paths: Iterable[str]) -> list[str]:
    """Files without a version first, as the base; then migrations, by version.

    Files under test folders count only where there are no others.
    """
    listed = set(paths)
    undoing = {_UP.sub("down", path) for path in listed if _UP.search(path)}
    forwards = [path for path in listed - undoing if not _BACKWARDS.search(path)]
    return sorted([path for path in forwards if not is_test_path(path)] or forwards, key=_position)


def _position(path: str) -> tuple[bool, str, list[int], list[str]]:
    version = _VERSION.search(path)
    if version is None:
        # Whatever alters a schema runs after it.
        is_base = re.search(r"schema|structure|init|create|tables", path.rpartition("/")[2], re.I)
        return False, "" if is_base else "later", [], _natural(path)
    numbers = [int(number) for number in re.findall(r"\d+", version[1])]
    return True, path[: version.start()], numbers, _natural(path)


def _natural(path: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path)]
