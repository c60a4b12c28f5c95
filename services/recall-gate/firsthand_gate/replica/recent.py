"""Embeds the latest writes before a recall searches, so that it sees them."""

import time
from collections.abc import Collection
from itertools import islice

from firsthand.rpc import context
from firsthand_gate.models.protocols import Models
from firsthand_gate.replica.index import Index

# A recall first embeds what was written just before it, if that is this little and this quick.
MEMORY_BATCHES = 40
EPISODE_BATCHES = 4
EMBEDDING_SECONDS = 3.5


def embed(index: Index, models: Models, audiences: Collection[str]) -> None:
    index.restore(models)
    with index.catalog.lock:
        readable = index.catalog.readable(audiences)
        episodes = readable & index.catalog.episodes()
    until = time.monotonic() + min(EMBEDDING_SECONDS, context.current().remaining() / 3)
    for among, most in ((readable & ~episodes, MEMORY_BATCHES), (episodes, EPISODE_BATCHES)):
        newest_first = index.unembedded(among)[::-1]
        batches = list(islice(index.batches(newest_first), most + 1))
        # Of a backlog, only the last write: the rest is for the background.
        for batch in batches if len(batches) <= most else [newest_first[:1]]:
            if time.monotonic() < until:
                index.embed(models, batch)
