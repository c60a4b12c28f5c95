"""An authority in this process, with a clock that the test moves."""

import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from firsthand import config, postgresql
from firsthand.messages.common import Caller, Repository
from firsthand.messages.feed import ChangesRequest, FeedService, ViewRequest, ViewService
from firsthand.messages.memory import NewEpisode
from firsthand.messages.public import Calls
from firsthand.messages.store import ExportPart, PurgeRequest, PurgeService
from firsthand_authority import server
from firsthand_authority.extraction import queue
from tests import postgresql_server

START = datetime(2026, 6, 15, 12, tzinfo=UTC)
SHOP = Repository(aliases=("remote:example.org/team/shop", "root:aaa"), name="shop")
BLOG = Repository(aliases=("remote:example.org/team/blog", "root:bbb"), name="blog")


def day(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def span(key, excerpt, **fields):
    defaults = {"kind": "transcript", "conversation": "talk", "ref": "laptop:/logs/talk.jsonl:1-9"}
    return NewEpisode(
        key=key, excerpt=excerpt, **{**defaults, "occurred_at": day("2026-05-01"), **fields}
    )


def emptied(url):
    """The database, with no rows left in its store. The next opening gives it a new epoch."""
    with postgresql.connect(url, "tests") as connection:
        listed = """SELECT relname FROM pg_class WHERE relkind = 'r' AND relname != 'state'
            AND relnamespace = to_regnamespace('firsthand') ORDER BY oid DESC"""
        if script := [f"DELETE FROM firsthand.{name}" for (name,) in connection.execute(listed)]:
            script.append("UPDATE firsthand.state SET latest = '', lineage = '', moved_from = ''")
            connection.execute(";".join(script))
    return url


@contextmanager
def fresh(database=""):
    """An empty store, for each example of a property test."""
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Authority(Path(home), database=database and emptied(database))) as authority,
    ):
        if not database:
            with authority.store.writer() as connection:
                connection.execute("PRAGMA synchronous = OFF")
        yield authority


class Authority(Calls):
    """It has Client's methods. `repository` is where the caller stands."""

    def __init__(self, home, now=START, database=""):
        self.home = home
        if database:
            home.mkdir(parents=True, exist_ok=True)
            with (home / "config.toml").open("a") as settings:
                settings.write(f'\n[database]\nurl = "{database}"\n')
        self.now = now
        self.repository = None
        self.store = server.open_store(home, lambda: self.now)
        self._handlers = {each.method: each.function for each in server.handlers(home, self.store)}

    def caller(self):
        return Caller(user="ann", machine="laptop", repository=self.repository, sent_at=self.now)

    def call(self, method, request, timeout=None):
        self.now += timedelta(seconds=1)
        if getattr(request, "caller", True) is None:
            request = replace(request, caller=self.caller())
        return self._handlers[method](request)

    download = upload = call

    def relate(self, subject, relation, object_, valid_from="", **fields):
        return self.remember(
            f"{subject} {relation} {object_}",
            subject=subject,
            relation=relation,
            object=object_,
            valid_from=valid_from,
            **fields,
        )

    def memory(self, memory_id, **reader):
        return self.get_memory(memory_id, **reader).memory

    def texts(self, **selection):
        return sorted(each.text for each in self.list_memories(limit=10_000, **selection).memories)

    def everything(self, **reader):
        return self.list_memories(history=True, limit=10_000, **reader).memories

    def changes(self, cursor=None, **fields):
        return self.call(FeedService.changes, ChangesRequest(cursor=cursor, **fields))

    def view(self, **fields):
        return self.call(ViewService.view, ViewRequest(**fields)).view

    def extract(self, *facts, summary=""):
        """Stands where the extractor does, for the oldest pending episode."""
        return queue.complete(self.store, queue.next_pending(self.store), summary, facts)

    def purge(self, **fields):
        return self.call(PurgeService.purge, PurgeRequest(**fields))

    def exported(self):
        return [line for part in self.export() for line in part.lines]

    def imported(self, lines):
        return self.import_([ExportPart(lines=tuple(lines))])

    def on_disk(self):
        """The bytes of the store's files. PostgreSQL's write-ahead log is not among them."""
        files = list(self.store.folder.iterdir())
        if url := config.table(self.home, "database", config.Database).url:
            files += postgresql_server.table_files(url)
        return b"".join(each.read_bytes() for each in files)

    def close(self):
        self.store.close()
