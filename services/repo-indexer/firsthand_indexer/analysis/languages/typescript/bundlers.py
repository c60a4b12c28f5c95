"""What the settings of a bundler or a framework say about imports. They are read, never run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.syntax import trees
from firsthand_indexer.syntax.literals import text

# The files that may hold aliases. All of these tools call that setting `alias`.
CONFIG_NAMES = (
    *(
        f"{tool}.config.*"
        for tool in (
            *("vite", "vitest", "electron.vite", "rollup", "rspack", "rsbuild", "craco", "babel"),
            *("vue", "nuxt", "svelte", "astro", "next", "quasar"),
        )
    ),
    "webpack*.[cm][jt]s",
    "webpack*.[jt]s",
    ".babelrc*",
)
# How many variables are followed to a path, as in `const src = resolve(root, "src")`.
_MAX_STEPS = 4
# What is understood of a regular expression for specifiers: a literal start, and perhaps the rest.
_PREFIX = re.compile(r"\^?((?:[\w@~#/-]|\\[/$.@])+)(\(\.[*+]\??\))?\$?")


class Settings:
    def __init__(self, content: str) -> None:
        source = content.encode(errors="replace")
        if source.lstrip().startswith(b"{"):  # JSON, which is an expression but no statement.
            source = b"(%b)" % source
        self._values: dict[str, list[Node]] = {}
        self._variables: dict[str, Node] = {}
        self._set: list[tuple[Node, Node]] = []
        pending = [trees.parse("typescript", source)]
        while pending:
            node = pending.pop()
            self._note(node)
            pending += reversed(node.named_children)

    def aliases(self) -> Iterator[tuple[str, str]]:
        """Each specifier that stands for a path. Either may hold one `*`."""
        for key, value in [*self._set, *self._alias_entries()]:
            path = re.sub(r"[$\\]1", "*", self._path(value))
            name = _unquoted(key)
            is_pattern = key.type == "regex" or name.startswith("^")
            if is_pattern and (found := _PREFIX.fullmatch(name)):
                name = found[1].replace("\\", "") + "*" * bool(found[2])
            name = name.removesuffix("$").removesuffix("/")
            if name and path:
                yield name, path
                if "*" not in name:
                    yield f"{name}/*", f"{path}/*"

    def paths(self, key: str, within: str = "") -> list[str]:
        """The paths that are given under a key; with `within`, only inside that key's value."""
        outer = self._values.get(within, ())
        values = (
            value
            for value in self._values.get(key, ())
            if not within or any(o.start_byte <= value.start_byte < o.end_byte for o in outer)
        )
        items = (each for v in values for each in (parts(v) if v.type == "array" else [v]))
        return list(filter(None, map(self._path, items)))

    def _note(self, node: Node) -> None:
        field = node.child_by_field_name
        key, value = (
            field("key") or field("name") or field("left"),
            field("value") or field("right"),
        )
        if node.type == "call_expression":
            arguments = parts(field("arguments"))
            callee = "".join(text(field("function")).split())
            if callee.endswith(".set") and ".alias." in callee and len(arguments) == 2:
                self._set.append((arguments[0], arguments[1]))
        elif key is None or value is None:
            return
        elif node.type == "assignment_expression":
            last = key.child_by_field_name("index") or key.child_by_field_name("property")
            if last and text(key.child_by_field_name("object")).endswith(".alias"):
                self._set.append((last, value))
            elif last:
                self._values.setdefault(_unquoted(last), []).append(value)
        elif node.type in ("pair", "variable_declarator"):
            self._values.setdefault(_unquoted(key), []).append(value)
            if node.type == "variable_declarator":
                self._variables[text(key)] = value

    def _alias_entries(self) -> Iterator[tuple[Node, Node]]:
        for table in self._values.get("alias", ()):
            table = self._variables.get(text(table), table)
            if table.type != "array":
                yield from _pairs(table)
            for entry in parts(table) if table.type == "array" else ():
                fields = {_unquoted(key): value for key, value in _pairs(entry)}
                if "find" in fields and "replacement" in fields:
                    yield fields["find"], fields["replacement"]

    def _path(self, node: Node) -> str:
        """The strings in an expression, joined: `resolve(__dirname, "a", "b")` is `./a/b`."""
        pieces, pending = [], [(node, 0)]
        while pending:
            each, steps = pending.pop()
            if each.type in ("string", "string_fragment"):
                pieces.append(_unquoted(each))
            elif each.type == "identifier" and text(each) in self._variables:
                pending += [(self._variables[text(each)], steps + 1)] * (steps < _MAX_STEPS)
            elif text(each) in ("__dirname", "import.meta.dirname", "process.cwd()"):
                pieces.append(".")
            else:
                callee = each.child_by_field_name("function")
                pending += [(part, steps) for part in reversed(parts(each)) if part != callee]
        return "/".join([".", *pieces]) if pieces else ""


def _pairs(node: Node) -> Iterator[tuple[Node, Node]]:
    for each in parts(node):
        key, value = each.child_by_field_name("key"), each.child_by_field_name("value")
        if key and value:
            yield key, value


def _unquoted(node: Node) -> str:
    if node.type == "regex":
        return text(node.child_by_field_name("pattern"))
    return text(node)[1:-1].replace("\\\\", "\\") if node.type == "string" else text(node)
