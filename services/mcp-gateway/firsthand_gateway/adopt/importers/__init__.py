"""Other memory tools' stores. A new one is a module here and an entry in `IMPORTERS`."""

from collections.abc import Callable, Iterator

from firsthand_gateway.adopt.importers import claude_mem, mem0, memory_server
from firsthand_gateway.adopt.importers.files import Entry, Store

# Each gives None for a store that is not its tool's.
IMPORTERS: dict[str, Callable[[Store], Iterator[Entry] | None]] = {
    "claude-mem": claude_mem.read,
    "mem0": mem0.read,
    "the MCP memory server": memory_server.read,
}


def read(store: Store) -> tuple[str, list[Entry]] | None:
    """The tool that wrote a store, and its entries. The content tells, and not the name."""
    for tool, importer in IMPORTERS.items():
        if (entries := importer(store)) is not None:
            return tool, list(entries)
    return None
