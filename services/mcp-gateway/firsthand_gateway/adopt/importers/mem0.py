"""mem0: the JSON of `get_all`, its `history.db`, or the Markdown that its agent plugin exports."""

import re
from collections.abc import Iterator, Sequence

from firsthand.messages.memory import Kind
from firsthand_gateway.adopt.importers.files import Entry, Row, Store, bad_store, parsed, words
from firsthand_gateway.adopt.texts import Passage
from firsthand_gateway.ingest.notes import front_matter

NAME = "mem0"
BLOCK = re.compile(r"^--- *\n(id:.*\n(?:\w+:.*\n)*)--- *$", re.MULTILINE)
KINDS = {kind.value: kind for kind in Kind if kind}
# What `get_all` gives unless it is asked for more.
DEFAULT_PAGES = (20, 100)


def read(store: Store) -> Iterator[Entry] | None:
    history = store.table("history")
    rows = _exported(store) if history is None else _latest(history)
    return None if rows is None else _entries(store, rows)


def _exported(store: Store) -> Sequence[Row] | None:
    found = store.document
    if isinstance(found, dict):
        if found.get("next"):
            store.problems.append("This is one page of mem0's list. Import the others too.")
        found = found.get("results", found.get("memories", [found] if "memory" in found else None))
    if isinstance(found, list) and all(isinstance(it, dict) and "memory" in it for it in found[:1]):
        if len(found) in DEFAULT_PAGES:
            store.problems.append(f"mem0 may have cut the list at {len(found)}: raise `top_k`.")
        return store.rows(found, "results")
    lines = [line for line in store.text.split("\n") if line.strip()]
    if lines and isinstance(first := parsed(lines[0]), dict) and "memory" in first:
        return store.rows(list(map(parsed, lines)), "a line")
    _, *blocks = BLOCK.split(store.text)
    pairs = zip(blocks[::2], blocks[1::2], strict=True)
    return [{**front_matter(front), "memory": text} for front, text in pairs] or None


def _latest(history: Sequence[Row]) -> Sequence[Row]:
    """The log has a row for each time that a memory was added, updated or deleted."""
    if history and not {"memory_id", "new_memory"} <= history[0].keys():
        raise bad_store("Its table `history` is not mem0's.")
    latest = {row["memory_id"]: row for row in history}.values()
    kept = (row for row in latest if not (row.get("is_deleted") or row.get("event") == "DELETE"))
    return [{**row, "memory": row["new_memory"]} for row in kept]


def _entries(store: Store, rows: Sequence[Row]) -> Iterator[Entry]:
    # "Prefers tea" must not lose its subject in a store of several people.
    is_shared = len({words(row.get("user_id")) for row in rows} - {""}) > 1
    for row in rows:
        text, user = words(row.get("memory")), words(row.get("user_id"))
        metadata = row["metadata"] if isinstance(row.get("metadata"), dict) else row
        end = store.date(row.get("expiration_date"))
        passage = Passage(
            source="import",
            path=NAME,
            excerpt=text,
            date=store.date(row.get("updated_at") or row.get("created_at")),
            text=f"{user}: {text}" if is_shared and user and text else text,
            kind=KINDS.get(words(metadata.get("type")), Kind.FACT),
            valid_to=end,
        )
        yield Entry(passage, words(row.get("app_id")))
