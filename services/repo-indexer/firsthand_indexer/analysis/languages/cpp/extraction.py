"""The uses of names in a C++ file. Besides a definition, a match has one of these captures:

@variable   a variable's name, with its @variable.type
@inherits   a base of the class around it
@call.type  a type that is built
@call       a called name, with its @receiver or @scope and its @arguments
@call.bare  a name that is a call unless a variable has it
@type       a type that is mentioned
"""

from __future__ import annotations

import re
from importlib.resources import files

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import FactsBuilder
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.languages.c import marks
from firsthand_indexer.analysis.languages.c.definitions import Definitions, Match, prototypes

from . import uses
from .uses import Use

_TYPE_SITES = {
    "inherits": facts.INHERIT_SITE,
    "call.type": facts.CALL_SITE,
    "type": facts.TYPE_SITE,
}
_ONLY_CPP = re.compile(rb"^\s*(class|namespace|template)\b[^\n=]*[{<\n]|\bstd::", re.MULTILINE)


def is_cpp_header(builder: FactsBuilder) -> bool:
    """A `.h` file may be either C or C++, and only its text tells."""
    return builder.path.endswith(".h") and _ONLY_CPP.search(builder.source) is not None


def extract(builder: FactsBuilder) -> None:
    builder.language = "cpp"
    _File(builder).read()
    if builder.path.endswith(".h"):  # C may include it too.
        builder.provides += (
            marks.declares(each["name"].decode()) for each in prototypes(builder.source)
        )


class _File(Definitions):
    patterns = files(__package__).joinpath("query.scm").read_text(encoding="utf-8")
    roles = ("variable", "inherits", "call.type", "call", "call.bare", "type")

    def use(self, role: str, match: Match) -> None:
        node, block = match[role], self.blocks[-1]
        if role == "variable":
            stated = self.type_name(match["variable.type"])
            block.variables[self.builder.text(node)] = "" if stated == "auto" else stated
        elif role in _TYPE_SITES:
            name = self.type_name(node)
            if role == "inherits" and block.class_name:
                base = self.builder.add(facts.OUTSIDE, name)
                self.offered[marks.bases(block.class_name)].append(base)
            if name:
                self._site(_TYPE_SITES[role], Use(uses.TYPE, name), node)
        elif role == "call" or self._variable(self.builder.text(node)) is None:
            self._site(facts.CALL_SITE, self._call(node, match), node)

    def _call(self, node: Node, match: Match) -> Use:
        name, around = self.builder.text(node), self.blocks[-1].class_name
        count = str(len(parts(match["arguments"]))) if "arguments" in match else ""
        before = match.get("receiver") or match.get("scope")
        if before is None:
            return Use(uses.BARE, name, around, count)
        if before.type == "this":
            return Use(uses.OWN, name, around, count)
        if "scope" in match:
            stated = self.type_name(before)
        else:
            stated = (before.child_count == 0 and self._variable(self.builder.text(before))) or ""
        return Use(uses.QUALIFIED if stated else uses.MEMBER, name, stated, count)

    def _variable(self, name: str) -> str | None:
        return next((b.variables[name] for b in reversed(self.blocks) if name in b.variables), None)

    def _site(self, kind: int, use: Use, at: Node) -> None:
        expression = self.builder.add(facts.SPECIAL, use.text())
        self.builder.site(kind, expression, self.blocks[-1].owner, at)
