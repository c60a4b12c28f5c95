"""ActiveRecord's models. They name a table, and `schema.rb` has its columns."""

import re
from collections.abc import Iterator

import inflection

from firsthand_indexer.analysis.outline.terms import (
    Call,
    first_text,
    name_of,
    text_of,
)
from firsthand_indexer.domains.schema.changes import Change
from firsthand_indexer.model.symbols import INHERITS

from .models import Classes, Declared, Model, created

NAME = "ActiveRecord"
SIGNS = rb"ApplicationRecord|ActiveRecord::Base"

_BASES = frozenset({"ApplicationRecord", "Base"})
_ASSOCIATIONS = ("has_many", "has_one", "has_and_belongs_to_many")


def read(classes: Classes) -> Iterator[Model | Change]:
    tables = {each: table for each in classes.of(".rb") if (table := _table(each, classes))}
    for declared, table in tables.items():
        yield declared.model(table, NAME)
        yield created(table, declared.evidence)
        # A subclass shares its parent's table, and may be in a file that names no library.
        for edge in classes.view.edges_in(declared.id):
            if edge.kind == INHERITS and (heir := classes.view.symbol(edge.source)):
                yield from (
                    []
                    if any(e.id == heir.id for e in tables)
                    else [Model(heir.id, table, NAME, heir.path, heir.line)]
                )
    by_name = {each.term.name: table for each, table in tables.items()}
    for declared in tables:
        members = {each.name: each for each in classes.view.children(declared.id)}
        for call in (
            e for e in declared.term.body if isinstance(e, Call) and name_of(e) in _ASSOCIATIONS
        ):
            name = first_text(call)
            target = text_of(call.keywords.get("class_name")) or inflection.camelize(
                inflection.singularize(name)
            )
            if name in members and (table := by_name.get(target.rpartition("::")[2], "")):
                yield Model(members[name].id, table, NAME, declared.path, call.line, defines=False)


def _table(declared: Declared, classes: Classes) -> str:
    lineage = [each for each in classes.lineage(declared) if not _is_abstract(each)]
    if (
        declared not in lineage
        or not classes.base_names(declared) & _BASES
        or "/migrate/" in declared.path
    ):
        return ""
    is_record = any(
        name_of(base) == "ApplicationRecord"
        or name_of(getattr(base, "owner", None)) == "ActiveRecord"
        for each in classes.lineage(declared)
        for base in each.term.bases
    )
    stated = next(filter(None, (text_of(each.value("table_name")) for each in lineage)), "")
    return (
        (stated or _prefix(lineage[-1], classes) + inflection.tableize(lineage[-1].term.name))
        if is_record
        else ""
    )


def _is_abstract(declared: Declared) -> bool:
    is_primary = declared.term.name == "ApplicationRecord"
    return (
        is_primary or text_of(declared.value("abstract_class")) == "true" or not declared.term.bases
    )


def _prefix(declared: Declared, classes: Classes) -> str:
    """That of the module around it, as `def self.table_name_prefix` gives it."""
    symbol = classes.view.symbol(declared.id)
    scope = text_of(declared.term.keywords.get("scope")) or (
        symbol.parent.partition("::")[2] if symbol else ""
    )
    for method in classes.view.named("table_name_prefix") if scope else ():
        if method.parent.endswith(scope):
            lines = (
                classes.view.source_line(method.path, n)
                for n in range(method.line, method.end_line + 1)
            )
            return "".join(re.findall(r"""["'](\w+)["']""", " ".join(lines))[:1])
    return ""
