"""Counts the labelled queries that get the same verdict from both kinds of copy of the store.

Usage: python -m bench.gate_agreement [SET...] [--filler 10000] [--memo FILE]

The sets' memories are put in one store, among enough filler for PostgreSQL to search them through
an HNSW index. Each query then goes down the read path twice. bench/team_scale/filler.py says how
the filler is made.
"""

import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bench import gate, gate_sets
from bench.team_scale.filler import Filler
from firsthand.messages.feed import ChangesResponse, FeedCursor, FeedMemory
from firsthand.messages.memory import Kind, Memory
from firsthand_gate.answers import evaluation, recall
from firsthand_gate.replica.postgres import embedding, hnsw, pages
from firsthand_gate.replica.postgres.corpus import SharedCorpus
from firsthand_gate.replica.postgres.database import Database
from firsthand_gate.replica.vector_cache import Cache, digest
from firsthand_gate.retrieval.readiness import prepare
from firsthand_gate.settings import Settings
from tests import postgresql_server

SETS = ("web", "lessons", "team")


def joined(names):
    memories, queries = [], []
    for labelled in map(gate_sets.load, names):
        for each in labelled.memories:
            earlier = each.supersedes and f"{labelled.name}-{each.supersedes}"
            memories.append(replace(each, id=f"{labelled.name}-{each.id}", supersedes=earlier))
        queries += (replace(each, store=()) for each in labelled.queries)
    return gate_sets.LabelledSet("+".join(names), tuple(memories), tuple(queries))


def fill(index, size):
    made = Filler(index.models).make(range(size))
    index.cache.save(index.models.space, {digest(each.text): each.vector for each in made})
    for number, each in enumerate(made):
        memory = Memory(id=f"filler-{number}", kind=Kind.FACT, text=each.text)
        index.catalog.put_memory(FeedMemory(memory=memory, audience=evaluation.TRIAL))
    list(index.embed_all([evaluation.TRIAL]))


def shared_copy(index, database, cache):
    fed = (
        FeedMemory(memory=each.memory, audience=each.audience, repository=each.memory.repository)
        for each in index.catalog.records.values()
    )
    page = ChangesResponse(memories=tuple(fed), cursor=FeedCursor(epoch="only", position=1))
    pages.apply(database, FeedCursor(), page)
    embedding.use_space(database, index.models)
    list(embedding.inherit(database, index.models, cache))
    hnsw.build_missing(database)
    return SharedCorpus(database, 1, index.models, "")


def answer(corpus, request):
    given = recall.verdict(recall.search(prepare(corpus, request)))
    return given.verdict.value, [each.id for each in filter(None, (given.memory, *given.leads))]


def main():
    options = gate.parser(__doc__)
    options.add_argument("sets", nargs="*", metavar="SET", default=SETS)
    options.add_argument("--filler", type=int, default=10_000)
    given = options.parse_args()
    labelled, counts = joined(given.sets), Counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        postgresql_server.running() as server,
        server.database() as url,
        closing(Database(url, hnsw.SESSION)) as database,
    ):
        base = gate.opened(Settings(multilingual=given.multilingual), given.memo)
        pose = labelled.pose(replace(base, cache=Cache(cache := Path(folder, "cache.db"))))
        index, _ = pose(labelled.queries[0])
        fill(index, given.filler)
        shared = shared_copy(index, database, cache)
        print(f"HNSW indexes: {len(database.rows(hnsw.INDEXES))}")
        for trial in labelled.queries:
            _, request = pose(trial)
            ours, theirs = answer(index, request), answer(shared, request)
            counts[f"embedded {ours[0]}"] += 1
            counts["same verdict"] += ours[0] == theirs[0]
            counts["same verdict and memories"] += ours == theirs
            if ours != theirs:
                print(f"{trial.id}: embedded {ours}, shared {theirs}", flush=True)
    for name, count in sorted(counts.items()):
        print(f"{name}: {count} of {len(labelled.queries)} ({count / len(labelled.queries):.3f})")


if __name__ == "__main__":
    main()
