"""The reference MCP memory server's file: JSON Lines of entities and relations, with no dates."""

import re
from collections.abc import Iterator, Sequence

from firsthand.messages.memory import EntityType
from firsthand.validation import LIMITS
from firsthand_gateway.adopt.importers.files import Entry, Row, Store, bad_store, parsed, words
from firsthand_gateway.adopt.texts import Passage

NAME = "mcp-memory"
NEEDED = {"entity": ("name",), "relation": ("from", "relationType", "to")}


def read(store: Store) -> Iterator[Entry] | None:
    graph = store.document
    # What its `read_graph` tool answers.
    if isinstance(graph, dict) and {"entities", "relations"} <= graph.keys():
        lists = {"entity": "entities", "relation": "relations"}
        rows: list[Row] = [
            {**row, "type": kind} for kind, it in lists.items() for row in store.rows(graph[it], it)
        ]
        return _entries([_checked(row, f"Entry {at}") for at, row in enumerate(rows, 1)])
    lines = [(at, line) for at, line in enumerate(store.text.split("\n"), 1) if line.strip()]
    first = parsed(lines[0][1]) if lines else None
    if not (isinstance(first, dict) and first.keys() & {"entityType", "relationType"}):
        return None
    return _entries([_checked(parsed(line), f"Line {at}") for at, line in lines])


def _checked(row: object, where: str) -> Row:
    needed = NEEDED.get(words(row.get("type"))) if isinstance(row, dict) else None
    if not (isinstance(row, dict) and needed and all(words(row.get(name)) for name in needed)):
        raise bad_store(f"{where} is not an entity or a relation of the MCP memory server.")
    return row


def _entries(rows: Sequence[Row]) -> Iterator[Entry]:
    types = {words(row.get("name")): words(row.get("entityType")) for row in rows}

    def named(name: str) -> str:
        known = types.get(name, "").lower()
        return f"{known}:{name}" if known and known in tuple(EntityType) else name

    for row in rows:
        if row["type"] == "relation":
            subject, relation, object_ = (words(row[name]) for name in NEEDED["relation"])
            text = f"{subject} {re.sub('[_ ]+', ' ', relation)} {object_}."
            yield _entry(text, text, (named(subject), relation, named(object_)))
            continue
        name, listed = words(row["name"]), row.get("observations")
        label = f"{name} ({types[name]})" if types[name] else name
        observations = filter(None, map(words, listed if isinstance(listed, list) else [listed]))
        for said in list(observations) or [""]:
            yield _entry(
                f"{label}: {said}" if said else label, said or label, (named(name), "", "")
            )


def _entry(text: str, excerpt: str, relation: tuple[str, str, str]) -> Entry:
    # A name that is too long for an entity is still in the text.
    relation = relation if max(map(len, relation)) <= LIMITS["subject"] else ("", "", "")
    return Entry(Passage(source="import", path=NAME, excerpt=excerpt, text=text, relation=relation))
