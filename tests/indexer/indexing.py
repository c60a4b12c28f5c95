"""An indexer in the test's own process."""

from contextlib import contextmanager

from firsthand.messages.code import CallsRequest
from firsthand_indexer.answers.code import sites
from firsthand_indexer.workspace.registry import WorkTrees

# A limit for a busy machine, not a target.
PATIENCE = 120


@contextmanager
def indexer(home, settings="", domains=(), **options):
    """It builds a generation only when `graph` asks for one."""
    home.mkdir(parents=True, exist_ok=True)
    (home / "config.toml").write_text(f"[index]\nquiet_seconds = 3600\n{settings}")
    with WorkTrees(home, domains, **options) as trees:
        yield trees


def view_of(trees, root, *domains):
    return trees.view(str(root), domains, PATIENCE)


def status_of(trees, root):
    *_, last = trees.index(str(root))
    return last.repo


def graph_of(trees, root):
    """The Kuzu file, once it holds every change."""
    tree = trees.open(str(root))
    view_of(trees, root)
    tree.builder.graph()
    tree.builder.hurry()
    with tree.changed:
        assert tree.changed.wait_for(lambda: tree.builder.is_idle, PATIENCE)
    assert not tree.builder.failure, tree.builder.failure
    return tree.builder.graph()


def places(results):
    return [f"{each.path}:{each.line}" for each in results]


def callers(trees, root, symbol, **options):
    answer = sites.callers(view_of(trees, root), CallsRequest(symbol=symbol, **options))
    return places(answer.results)
