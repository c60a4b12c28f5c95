"""Python's import statements, and `__all__`."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts

from .scope import PythonScope, PythonWalk, look_up, string_content

# Exported by a module whose `__all__` is a plain list; each name in it is exported after this mark.
RESTRICTED = "*"


def top_level_tag(path: str) -> str:
    """The tag of a file that `import name` would find if its folder were on the path."""
    stem = path.rpartition(".")[0].removesuffix("/__init__")
    return tag_of(stem.rpartition("/")[2])


def tag_of(name: str) -> str:
    return f"python module {name}"


def plain_import(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    for each in node.children_by_field_name("name"):
        dotted, alias = _aliased(each)
        module = _module(walk, dotted, scope)
        top = walk.text(dotted.named_children[0])
        bound = module if alias else walk.add(facts.MODULE, top)
        scope.bind(walk.text(alias) if alias else top, (bound, True))
    return facts.UNKNOWN


def from_import(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    source = node.child_by_field_name("module_name")
    if source is None:
        return facts.UNKNOWN
    module = _module(walk, source, scope)
    if any(each.type == "wildcard_import" for each in node.named_children):
        walk.builder.wildcards.append(module)
    for each in node.children_by_field_name("name"):
        name, alias = _aliased(each)
        member = walk.add(facts.MEMBER, walk.text(name), module)
        walk.site(facts.IMPORT_SITE, member, scope.owner, name)
        scope.bind(walk.text(alias or name), (member, True))
    return facts.UNKNOWN


def read_all(walk: PythonWalk, name: str, value: Node, scope: PythonScope) -> None:
    """The names in `__all__` are references, and are all that a star import brings."""
    if name != "__all__" or value.type not in ("list", "tuple"):
        return
    contents = [string_content(each) for each in parts(value)]
    if all(contents) and b"__all__." not in walk.builder.source:
        walk.builder.exports[RESTRICTED] = facts.OUTSIDE
    for content in filter(None, contents):
        listed = walk.text(content)
        walk.builder.exports[RESTRICTED + listed] = facts.OUTSIDE
        walk.site(facts.REFERENCE_SITE, look_up(walk, listed, scope)[0], scope.owner, content)


def _aliased(node: Node) -> tuple[Node, Node | None]:
    if node.type != "aliased_import":
        return node, None
    return node.named_children[0], node.child_by_field_name("alias")


def _module(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    module = walk.add(facts.MODULE, "".join(walk.text(node).replace("\\", "").split()))
    last = node
    while last.named_child_count:
        last = last.named_children[-1]
    walk.site(facts.IMPORT_SITE, module, scope.owner, last)
    return module
