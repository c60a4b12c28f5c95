"""An ERB template. Its `self` is a view, with Rails' helpers and its controller's variables."""

from __future__ import annotations

import re

from tree_sitter import Node

from . import marks
from .scope import Group, RubyScope, RubyWalk

_IN_VIEWS = re.compile(r"(?:^|/)app/views/(.+)/[^/]+$")
# A view component's template lies beside its class.
_COMPONENT = re.compile(r"(?:^|/)app/components/([^.]+)")


def view_scope(walk: RubyWalk, root: Node, top: RubyScope) -> RubyScope:
    builder = walk.builder
    view = builder.define(builder.module, "(view)", "class", root, root)
    view.at = view.start = 0
    scope = walk.anonymous(view, top, Group()).block(side=marks.INSTANCE)
    for name in _providers(builder.path):
        walk.inherit(scope.place.name, marks.INCLUDE, walk.constant(name, top))
    return scope


def _providers(path: str) -> list[str]:
    """The classes and modules whose members Rails gives a template. The last wins."""
    if component := _COMPONENT.search(path):
        return [_constant(component[1])]
    folder = _IN_VIEWS.search(path)
    if folder is None:
        return []
    name = _constant(folder[1])
    controller = name if name.endswith("Mailer") else f"{name}Controller"
    return ["ApplicationController", controller, "ApplicationHelper", f"{name}Helper"]


def _constant(path: str) -> str:
    """`admin/order_lines` is `Admin::OrderLines`."""
    return "::".join(part.title().replace("_", "") for part in path.split("/"))
