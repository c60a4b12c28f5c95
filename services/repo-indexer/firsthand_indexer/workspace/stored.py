"""The graph of a work tree that is not loaded, read from its last generation and left as it is."""

import time
from collections.abc import Mapping
from functools import lru_cache, partial
from pathlib import Path

from firsthand.errors import Corrupt
from firsthand.messages.common import State
from firsthand_indexer.files.listing import Stamp, stamp_at
from firsthand_indexer.model.nodes import DOMAIN_OF, FILE
from firsthand_indexer.snapshot.contribution import Border, Contribution
from firsthand_indexer.snapshot.neighbour import Neighbour
from firsthand_indexer.snapshot.snapshots import Snapshots
from firsthand_indexer.snapshot.store.generations import JOINED, SEGMENTS, Generation, Generations
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.snapshot.words import Words
from firsthand_indexer.workspace.code_index import FACTS_KIND

BORDERS_KEPT = 256
VIEWS_KEPT = 4


def neighbour(folder: Path, root: Path) -> Neighbour | None:
    """None when it has no generation that this release can read."""
    pointer = Generations(folder, FACTS_KIND).pointer
    stamp = stamp_at(pointer)
    borders = _borders(folder, stamp) if stamp else None
    if borders is None:
        return None
    age = max(0.0, time.time() - stamp[1] / 1e9)
    return Neighbour(root, borders, partial(_view, folder, root, stamp), age)


def _generation(folder: Path) -> Generation | None:
    generations = Generations(folder, FACTS_KIND)
    found = generations.current()
    return found if found and not generations.is_outdated(found) else None


@lru_cache(maxsize=BORDERS_KEPT)
def _borders(folder: Path, _stamp: Stamp) -> Mapping[str, Border] | None:
    generation = _generation(folder)
    return generation.borders() if generation else None


@lru_cache(maxsize=VIEWS_KEPT)
def _view(folder: Path, root: Path, _stamp: Stamp) -> View:
    generation = _generation(folder)
    if generation is None or not all(map(generation.is_sound, (SEGMENTS, JOINED))):
        raise Corrupt(f"The stored index of {root} cannot be read.", "Run `index` there.")
    contents, (nodes, links) = generation.read(), generation.joined()
    snapshots = Snapshots()
    files = frozenset(each.path for each in nodes if each.id.startswith(FILE))
    snapshots.update(files, contents.parsed, contents.configs)
    contributions = {
        domain: Contribution(
            State.READY,
            nodes=[each for each in nodes if each.id.startswith(prefix)],
            links=[each for each in links if each.domain == domain],
        )
        for prefix, domain in DOMAIN_OF.items()
        if prefix != FILE
    }
    return View(root, snapshots.current, State.STALE, (), contributions, words=Words(root))
