"""Routes and tables beside a framework's own lists, and what reading them costs.

    python -m bench.routes routes REPO LIST   LIST has a line `METHOD /path` for each route
    python -m bench.routes tables REPO LIST   LIST has a line `table` or `table.column` for each
    python -m bench.routes cost REPO...       each domain's CPU time, as a share of the code's

Routes are compared without their parameters' names and their final slashes. With `--models`, SQL
files and migrations are left out, so that the ORM's models alone are judged.
"""

import argparse
import logging
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import structlog
from structlog.dev import plain_traceback

from firsthand_indexer.domains.config.domain import ConfigDomain
from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.domain import HttpDomain
from firsthand_indexer.domains.protocol import Domain, Sources
from firsthand_indexer.domains.schema.domain import SchemaDomain
from firsthand_indexer.jobs.extraction import Extractor, Files, Job, _apply
from firsthand_indexer.snapshot.contribution import Contribution
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.workspace.registry import WorkTrees

DOMAINS = (HttpDomain, SchemaDomain, ConfigDomain)
SETTINGS = "[index]\nquiet_seconds = 3600\nworkers = 1\n"
MODELS_ONLY = '[schema]\nexclude = ["*.sql", "*igrations/*", "*migrate/*", "*db/schema.rb"]\n'


@contextmanager
def indexed(root: Path, domains: list[type[Domain]], settings: str = "") -> Iterator[View]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "config.toml").write_text(SETTINGS + settings)
        with WorkTrees(Path(folder), domains) as trees:
            yield trees.view(str(root), [each.name for each in domains], 600)


def route_key(line: str) -> str:
    method, _, path = line.partition(" ")
    return f"{method} {paths.shape(path) or '/'}"


def report(label: str, found: set[str], true: set[str]) -> None:
    right = len(found & true)
    print(f"{label}: {right} of {len(true)} found; {right} of {len(found)} right")
    for title, names in (("missing", true - found), ("extra", found - true)):
        if names:
            print(f"  {title}: {', '.join(sorted(names))}")


def routes(root: Path, listed: list[str]) -> None:
    with indexed(root, [HttpDomain]) as view:
        names = view.domain(HttpDomain).endpoints(view).routes
    found = {route_key(each) for each in names if not each.startswith(("RPC ", "JOB "))}
    report(f"{root.name}, routes", found, set(map(route_key, listed)))


def tables(root: Path, listed: list[str], settings: str) -> None:
    with indexed(root, [SchemaDomain], settings) as view:
        known = view.domain(SchemaDomain).catalog(view).tables
    true = {each.lower() for each in listed}
    report(f"{root.name}, tables", set(known), {each.partition(".")[0] for each in true})
    if columns := {each for each in true if "." in each}:
        found = {f"{name}.{c.name.lower()}" for name, each in known.items() for c in each.columns}
        report(f"{root.name}, columns", found, columns)


def cost(root: Path) -> None:
    spent: Counter[str] = Counter()

    def timed(kind: type[Domain]) -> type[Domain]:
        def refresh(self: Domain, sources: Sources) -> Contribution:
            started = time.thread_time()
            found = kind.refresh(self, sources)
            spent[kind.name] += time.thread_time() - started  # type: ignore[assignment]
            return found

        return type(kind.__name__, (kind,), {"refresh": refresh})

    def in_this_thread(_self: Extractor, job: Job, files: Files, _count: int) -> list[object]:
        """A worker's time would be counted for nobody."""
        return [_apply(job.function, files)]

    started = time.process_time()
    with (
        patch.object(Extractor, "_in_workers", in_this_thread),
        indexed(root, list(map(timed, DOMAINS))),
    ):
        rest = time.process_time() - started - sum(spent.values())
    shares = ", ".join(f"{name} {seconds / rest:.1%}" for name, seconds in sorted(spent.items()))
    print(f"{root.name}: code {rest:.1f} s; {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("routes", "tables", "cost"))
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--models", action="store_true")
    given = parser.parse_args()
    structlog.configure(
        processors=[structlog.dev.ConsoleRenderer(exception_formatter=plain_traceback)],
        wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING),
    )
    roots = [each.resolve() for each in given.paths]
    if given.what == "cost":
        for root in roots:
            cost(root)
        return
    listed = [line.strip() for line in roots[1].read_text().splitlines() if line.strip()]
    if given.what == "routes":
        routes(roots[0], listed)
    else:
        tables(roots[0], listed, MODELS_ONLY if given.models else "")


if __name__ == "__main__":
    main()
