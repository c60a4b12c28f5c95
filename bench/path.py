"""How long `path` takes on a large repository, through the gateway and real sockets.

    python -m bench.path REPOSITORY [--pairs 200]

The ends are functions, methods and classes drawn at random, so most are far apart and some are not
joined at all. The baseline is Kuzu's own shortest path over the same graph and ends.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from firsthand import Client
from firsthand import home as homes
from firsthand_indexer.snapshot.store import kuzu_graph
from tests.harness import eventually, installed

TARGET_MS = 100
KUZU_PAIRS = 20
ENDS = """MATCH (s:Symbol) WHERE s.kind IN ['function', 'method', 'class']
RETURN s.id ORDER BY hash(s.id) LIMIT 5000"""
SHORTEST = """MATCH p = (a:Symbol {{id: {!r}}})-[* SHORTEST 1..30]-(b:Symbol {{id: {!r}}})
RETURN length(p)"""


def show(name: str, seconds: Sequence[float], remark: str = "") -> None:
    cuts = [cut * 1000 for cut in statistics.quantiles(seconds, n=20, method="inclusive")]
    print(f"{name:28} {cuts[9]:7.1f} {cuts[18]:7.1f} {max(seconds) * 1000:7.1f}  {remark}")


def measure(client: Client, name: str, pairs: Sequence[Sequence[str]], **options: object) -> None:
    seconds, lengths = [], []
    for source, target in pairs:
        started = time.perf_counter()
        answer = client.path(source=source, target=target, **options)
        seconds.append(time.perf_counter() - started)
        lengths += [len(answer.edges)] if answer.edges else []
    show(name, seconds, f"{len(lengths)} joined, by {statistics.median(lengths or [0]):g} edges")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--pairs", type=int, default=200)
    options = parser.parse_args()
    root = options.repository.resolve()
    with tempfile.TemporaryDirectory() as home, installed(home) as firsthand:
        firsthand.text("index", root)
        client = firsthand.client(root)
        eventually(lambda: client.graph_query(cypher="RETURN 1").state == "ready", 600)
        ends = [row[0] for row in client.graph_query(cypher=ENDS, limit=5000).rows]
        chance = random.Random(0)
        pairs = [chance.sample(ends, 2) for _ in range(options.pairs)]
        print(f"{options.pairs} pairs in {root.name}; the target is {TARGET_MS} ms")
        print(f"{'milliseconds':28} {'median':>7} {'95%':>7} {'worst':>7}")
        measure(client, "path", pairs)
        measure(client, "path, min_confidence=0.8", pairs, min_confidence=0.8)
        measure(client, "path, hubs=true", pairs, hubs=True)

        graph = max(homes.graph_folder(Path(home), root).rglob("*.kuzu"))
        seconds = []
        for pair in pairs[:KUZU_PAIRS]:
            started = time.perf_counter()
            kuzu_graph.query(graph, SHORTEST.format(*pair), max_rows=1, seconds=60)
            seconds.append(time.perf_counter() - started)
        show("Kuzu's SHORTEST", seconds, f"the first {KUZU_PAIRS} pairs")
        for name in ("graph_report", "graph_report again"):
            started = time.perf_counter()
            client.graph_report()
            print(f"{name:28} {(time.perf_counter() - started) * 1000:7.1f}")


if __name__ == "__main__":
    main()
