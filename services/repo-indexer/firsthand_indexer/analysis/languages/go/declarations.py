"""The definitions of a Go file, and how its package's other files find them."""

from __future__ import annotations

import re
from dataclasses import replace

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.doc_comments import comment_above, first_line
from firsthand_indexer.analysis.extract.scopes import Scope
from firsthand_indexer.analysis.extract.walk import Walk, parts

from . import bodies, marks, types
from .types import bare, members, name_node

_TYPE_KINDS = {"struct_type": "struct", "interface_type": "interface"}
_TEST_NAME = re.compile(r"(Test|Benchmark|Fuzz|Example)(?![a-z]|Main$)")


def extract(builder: FactsBuilder) -> None:
    _File(builder).read(builder.parse("go"))


class _File:
    def __init__(self, builder: FactsBuilder) -> None:
        self.builder = builder
        local_types = {"type_declaration": lambda walk, node, scope: self._types(node, scope)}
        self.walk: types.GoWalk = Walk(builder, {**bodies.HANDLERS, **local_types})
        self.scope = Scope(None, builder.module)
        self.folder = builder.path.rpartition("/")[0]
        self.imported: list[int] = []
        self.methods: dict[str, list[int]] = {}
        self.interfaces: dict[str, list[int]] = {}

    def read(self, root: Node) -> None:
        nodes = parts(root)
        for node in nodes:
            if node.type == "package_clause":
                self._package(node)
            elif node.type == "import_declaration":
                for spec in _specs(node):
                    self._import(spec)
            elif node.type == "type_declaration":
                self._types(node, self.scope)
        # Types come first, so that a method finds its receiver wherever that stands.
        for node in nodes:
            if node.type in ("function_declaration", "method_declaration"):
                self._function(node)
            elif node.type in ("var_declaration", "const_declaration"):
                self._values(node)
        self.walk.agenda.run()
        builder = self.builder
        builder.exports[marks.IMPORTS] = builder.union(self.imported)
        for type_key, methods in self.methods.items():
            self._offer(marks.methods_of(type_key), builder.add(facts.TUPLE, "", *methods))
        for name, interfaces in self.interfaces.items():
            builder.exports[marks.needing(name)] = builder.add(facts.TUPLE, "", *interfaces)
            builder.provides.append(marks.needing(name))

    def _offer(self, name: str, expression: int) -> None:
        self.builder.exports.setdefault(name, expression)
        self.builder.provides.append(marks.in_package(self.folder, name))

    def _define(self, parent: Draft, name: Node, kind: str, span: Node, head_end: int) -> Draft:
        draft = self.builder.define(parent, self.builder.text(name), kind, name, span)
        draft.signature = self.builder.signature(span.start_byte, head_end)
        draft.doc = first_line(comment_above(self.builder.source, span.start_byte))
        if parent is self.builder.module:
            self._offer(draft.name, self._reference(draft))
        return draft

    def _reference(self, draft: Draft) -> int:
        return self.builder.add(facts.DEFINITION, draft.key)

    def _package(self, node: Node) -> None:
        builder = self.builder
        for name in map(builder.text, parts(node)):
            builder.exports[marks.PACKAGE] = builder.add(facts.OUTSIDE, name)
            builder.provides.append(marks.in_package(self.folder, marks.package_named(name)))
            builder.module.signature = f"package {name}"
            builder.module.doc = first_line(comment_above(builder.source, node.start_byte))

    def _import(self, spec: Node) -> None:
        builder = self.builder
        path, alias = spec.child_by_field_name("path"), spec.child_by_field_name("name")
        if path is None:
            return
        package = builder.add(facts.MODULE, builder.text(path)[1:-1])
        lead = builder.add(facts.SPECIAL, marks.LEAD_FILE, package)
        builder.site(facts.IMPORT_SITE, lead, builder.module, path)
        if alias is None:
            self.imported.append(package)
        elif alias.type == "dot":
            builder.wildcards.append(package)
        else:
            self.scope.names[builder.text(alias)] = (package, False)

    def _types(self, declaration: Node, scope: Scope) -> int:
        specs = _specs(declaration)
        for spec in specs:
            name, body = spec.child_by_field_name("name"), spec.child_by_field_name("type")
            if name is None or body is None:
                continue
            is_alias = spec.type == "type_alias"
            kind = "type" if is_alias else _TYPE_KINDS.get(body.type, "type")
            head_end = spec.end_byte if kind == "type" else body.children[0].end_byte
            span = declaration if len(specs) == 1 else spec
            draft = self._define(scope.owner, name, kind, span, head_end)
            if scope is not self.scope:
                draft.flags |= facts.LOCAL
                scope.names[draft.name] = (self._reference(draft), True)
            inner = Scope(scope, draft)
            draft.type_parameters = types.type_parameters(self.walk, spec, inner)
            if is_alias:
                draft.value = types.instance(self.walk, body, inner)
            elif kind == "type":
                draft.bases = [types.instance(self.walk, body, inner)]
                draft.value = self.builder.add(
                    facts.SPECIAL, marks.NAMED_TYPE, self._reference(draft)
                )
            else:
                self._members(draft, body, inner)
        return facts.UNKNOWN

    def _members(self, owner: Draft, body: Node, scope: Scope) -> None:
        methods, embedded = [], []
        for member in members(body):
            names = member.children_by_field_name("name")
            stated = member.child_by_field_name("type") or member
            if not names:
                # `~int | T` constrains a type parameter; it embeds nothing.
                is_union = member.type == "type_elem" and len(parts(member)) > 1
                for each in parts(member) if is_union else [stated]:
                    site = facts.TYPE_SITE if is_union else facts.INHERIT_SITE
                    base = types.instance(self.walk, each, scope, site)
                    owner.bases.append(facts.UNKNOWN if is_union else base)
                embedded.append(self.builder.text(name_node(stated)))
            for name in names:
                kind = "method" if member.type == "method_elem" else "attribute"
                draft = self._define(owner, name, kind, member, stated.end_byte)
                draft.flags |= facts.DECLARED
                draft.value = types.instance(self.walk, stated, Scope(scope, draft))
                if kind == "method":
                    methods.append(draft.name)
                    self._list_method(owner.key, draft, member)
        # One that only embeds others is found by one of those. The longest name is the rarest.
        needs = sorted(methods) or sorted(embedded, key=len)[-1:]
        if owner.kind == "interface" and needs and not owner.flags & facts.LOCAL:
            self.interfaces.setdefault(" ".join(needs), []).append(self._reference(owner))
            starts = (" ".join(needs[:count]) for count in range(1, len(needs)))
            self.builder.provides += map(marks.needing_more, starts)

    def _list_method(self, type_key: str, method: Draft, node: Node) -> None:
        label = method.name + types.spelling(self.walk, node)
        entry = self.builder.add(facts.LABELLED, label, self._reference(method))
        self.methods.setdefault(type_key, []).append(entry)

    def _function(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return
        head_end = body.start_byte if body else node.end_byte
        receiver = next(iter(parts(node.child_by_field_name("receiver"))), None)
        if receiver and (receiver_type := receiver.child_by_field_name("type")):
            draft = self._method(node, name, receiver_type, head_end)
            scope = self._receiver_scope(draft, receiver, receiver_type)
        else:
            draft = self._define(self.builder.module, name, "function", node, head_end)
            scope = Scope(self.scope, draft)
        if self.builder.path.endswith("_test.go") and _TEST_NAME.match(draft.name):
            draft.flags |= facts.TEST
        draft.value = types.function(self.walk, node, scope)
        for statement in parts(body):
            self.walk.visit(statement, scope)

    def _method(self, node: Node, name: Node, receiver_type: Node, head_end: int) -> Draft:
        type_name = self.builder.text(name_node(receiver_type))
        owner = self.builder.drafts.get(type_name)
        parent = owner or replace(self.builder.module, key=type_name)
        draft = self._define(parent, name, "method", node, head_end)
        if owner is None:  # The type is another file's: the method has its name, but no parent.
            draft.parent = ""
        self._offer(f"{type_name}.{draft.name}", self._reference(draft))
        self._list_method(type_name, draft, node)
        return draft

    def _receiver_scope(self, method: Draft, receiver: Node, receiver_type: Node) -> Scope:
        scope = Scope(self.scope, method)
        for variable in parts(bare(receiver_type).child_by_field_name("type_arguments")):
            types.bind_variable(self.walk, self.builder.text(variable), facts.UNKNOWN, scope)
        instance = types.instance(self.walk, receiver_type, scope)
        if name := receiver.child_by_field_name("name"):
            scope.names[self.builder.text(name)] = (instance, False)
        return scope

    def _values(self, declaration: Node) -> None:
        kind = "constant" if declaration.type == "const_declaration" else "variable"
        specs, previous = _specs(declaration), facts.UNKNOWN
        for spec in specs:
            span = declaration if len(specs) == 1 else spec
            line_end = self.builder.source.find(b"\n", span.start_byte, span.end_byte)
            head_end = span.end_byte if line_end < 0 else line_end
            drafts = [
                None
                if self.builder.text(name) == "_"
                else self._define(self.builder.module, name, kind, span, head_end)
                for name in spec.children_by_field_name("name")
                if name.is_named
            ]
            scope = Scope(self.scope, next(filter(None, drafts), self.builder.module))
            stated = types.instance(self.walk, spec.child_by_field_name("type"), scope)
            given = spec.child_by_field_name("value")
            values = bodies.assigned(self.walk, len(drafts), given, scope)
            for draft, value in zip(drafts, values, strict=True):
                # A constant with neither type nor value repeats the one before, as after `iota`.
                previous = stated or (value if given else previous)
                if draft:
                    draft.value = previous


def _specs(declaration: Node) -> list[Node]:
    """The entries of a declaration, whether or not they are grouped in parentheses."""
    return [
        spec
        for part in parts(declaration)
        for spec in (parts(part) if part.type.endswith("_list") else [part])
    ]
