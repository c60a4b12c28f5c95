"""How much of the latest writes a recall embeds before it searches, so that it sees them."""

import time

from firsthand.rpc import context

# About a tenth of a second: a recall that arrives during a batch waits for the model.
BATCH_CHARACTERS = 1200
# More than this is a backlog. Of that a recall embeds only the last write, and leaves the rest
# to the background.
MEMORY_BATCHES = 40
EPISODE_BATCHES = 4
EMBEDDING_SECONDS = 3.5


def deadline() -> float:
    return time.monotonic() + min(EMBEDDING_SECONDS, context.current().remaining() / 3)
