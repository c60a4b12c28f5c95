"""A few files, indexed in this process by the schema and HTTP domains."""

from contextlib import contextmanager
from textwrap import dedent

from firsthand.messages.runtime import RequestsRequest, SchemaRequest
from firsthand_indexer.domains.http.domain import HttpDomain
from firsthand_indexer.domains.schema.domain import SchemaDomain
from firsthand_indexer.server import runtime
from tests.harness import write
from tests.indexer.indexing import indexer, view_of


class Application:
    def __init__(self, trees, root):
        self.trees = trees
        self.root = root

    def write(self, files):
        write(self.root, {p: dedent(t) if isinstance(t, str) else t for p, t in files.items()})

    def configure(self, toml):
        with (self.trees.home / "config.toml").open("a") as file:
            file.write(f"\n{toml}")

    def view(self):
        return view_of(self.trees, self.root, "schema", "http")

    def schema(self, table="", **arguments):
        self.view()
        request = SchemaRequest(repo=str(self.root), table=table, **arguments)
        return runtime.schema(self.trees, request)

    def requests(self, **arguments):
        self.view()
        return runtime.requests(self.trees, RequestsRequest(repo=str(self.root), **arguments))

    def links(self, domain, kind):
        contribution = self.view().contribution(domain)
        assert contribution.cause == ""
        return [link for link in contribution.links if link.kind == kind]


@contextmanager
def application(home, root, files):
    with indexer(home, domains=[SchemaDomain, HttpDomain]) as trees:
        made = Application(trees, root)
        made.write({"pyproject.toml": "", **files})
        yield made


def described(table):
    """A table on one line: `!` marks NOT NULL, and `*` the primary key."""
    columns = [
        column.name + ("*" if column.primary_key else "" if column.nullable else "!")
        for column in table.columns
    ]
    keys = [
        f"{'+'.join(key.columns)}>{key.target_table}.{'+'.join(key.target_columns)}"
        + (f"/{key.on_delete.lower()}" if key.on_delete else "")
        for key in table.foreign_keys
    ]
    indexes = [
        f"{'unique' if index.unique else 'index'}({','.join(index.columns)})"
        for index in table.indexes
    ]
    return " ".join([*columns, *sorted(keys), *sorted(indexes)])
