"""Asks the indexer's code, graph and history handlers in this process, with real work trees."""

from contextlib import ExitStack, contextmanager
from functools import partial

from firsthand.rpc import codec
from firsthand_gateway.operations import OPERATIONS
from firsthand_indexer.server import code, graph, history, runtime
from firsthand_indexer.workspace.registry import WorkTrees

# No generation is built until Cypher asks for one.
CONFIG = "[index]\nquiet_seconds = 3600\n"


class Asker:
    """`asker.graph_query(node="f")` answers as `--json` does, and `asker.text(...)` as the CLI."""

    def __init__(self, trees, root, handlers):
        self.trees, self.root = trees, root
        self.handlers = {handler.method.name: handler.function for handler in handlers}

    def __getattr__(self, name):
        return partial(self.answer, name)

    def view(self):
        return self.trees.view(str(self.root), ("git", "schema", "http", "config", "coverage"))

    def request(self, name, words, fields):
        operation = OPERATIONS[name]
        given = dict(zip((*operation.required, *operation.optional), words, strict=False))
        return operation.request({**given, **fields, "repo": str(self.root)})

    def answer(self, name, *words, **fields):
        self.view()
        answer = self.handlers[OPERATIONS[name].method.name](self.request(name, words, fields))
        return codec.decode(type(answer), codec.encode(answer))

    def text(self, name, *words, **fields):
        answer = self.answer(name, *words, **fields)
        return OPERATIONS[name].render(self.request(name, words, fields), answer)


@contextmanager
def asking(home, root, config=""):
    home.mkdir(parents=True, exist_ok=True)
    (home / "config.toml").write_text(CONFIG + config)
    with WorkTrees(home) as trees, ExitStack() as cleanup:
        handlers = [
            each
            for area in (code, graph, history, runtime)
            for each in area.handlers(trees, cleanup)
        ]
        yield Asker(trees, root.resolve(), handlers)
