"""claude-mem's database, or the JSON that its export script writes.

An observation becomes a memory, and a session's summary an episode. Prompts are not taken.
"""

from collections.abc import Iterator, Sequence

from firsthand.messages.memory import Kind
from firsthand_gateway.adopt.importers.files import Entry, Row, Store, words
from firsthand_gateway.adopt.texts import Passage

NAME = "claude-mem"
KINDS = {"bugfix": Kind.FIX, "decision": Kind.DECISION}
OBSERVED = ("title", "subtitle", "narrative", "text", "facts", "files_modified")
SUMMED_UP = ("request", "investigated", "learned", "completed", "next_steps", "notes")


def read(store: Store) -> Iterator[Entry] | None:
    if (observations := store.table("observations")) is not None:
        return _entries(store, observations, store.table("session_summaries") or [])
    if isinstance(export := store.document, dict) and {"observations", "sessions"} <= export.keys():
        lists = (store.rows(export.get(name) or [], name) for name in ("observations", "summaries"))
        return _entries(store, *lists)
    return None


def _entries(
    store: Store, observations: Sequence[Row], summaries: Sequence[Row]
) -> Iterator[Entry]:
    for row in observations:
        title = words(row.get("title"))
        said = (words(row.get(name)) for name in ("narrative", "text", "facts", "subtitle"))
        text = "\n".join(filter(None, (title, next(filter(None, said), ""))))
        yield _entry(store, row, OBSERVED, title, text)
    for row in summaries:
        yield _entry(store, row, SUMMED_UP, words(row.get("request")), "")


def _entry(store: Store, row: Row, names: Sequence[str], heading: str, text: str) -> Entry:
    fields = ((name.replace("_", " ").capitalize(), words(row.get(name))) for name in names)
    passage = Passage(
        source="import",
        path=NAME,
        heading=heading,
        excerpt="\n".join(f"{name}: {value}" for name, value in fields if value),
        date=store.date(row.get("created_at_epoch") or row.get("created_at")),
        text=text,
        kind=KINDS.get(words(row.get("type")), Kind.FACT),
    )
    return Entry(passage, words(row.get("project")))
