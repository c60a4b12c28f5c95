"""SQLAlchemy's declarative classes and `Table`s, also by way of Flask-SQLAlchemy and SQLModel."""

import re
from collections.abc import Iterator

from firsthand.messages.runtime import ForeignKey, TableColumn, TableIndex
from firsthand_indexer.analysis.outline.terms import (
    Assign,
    Call,
    Items,
    Record,
    Term,
    first_text,
    name_of,
    text_of,
    texts_of,
)
from firsthand_indexer.domains.schema import catalog, changes

from .models import Classes, Declared, Model, assignments, created, snake_case

NAME = "SQLAlchemy"
SIGNS = rb"sqlalchemy|sqlmodel|__tablename__|db\.Model\b|db\.Table\("

_COLUMNS = ("Column", "mapped_column", "Field")
_OPTIONAL = re.compile(r"\bOptional\b|\bNone\b")
_WRAPPING = re.compile(r"(?:\w+\.)?(?:Mapped|Optional)\[|\s*\|\s*None|None\s*\|\s*|[\]\"']")


def read(classes: Classes) -> Iterator[Model | changes.Change]:
    for path, outline in classes.outlines.items():
        for name, assigned in assignments(outline if path.endswith(".py") else ()).items():
            line = assigned.target.line
            if table := _as_table(assigned.value):
                yield from _table(table, f"{path}:{line}")
                for symbol in classes.view.symbols_in(path):
                    if (symbol.name, symbol.line) == (name, line):
                        yield Model(symbol.id, _table_name(table), NAME, path, line)
    for declared in classes.of(".py"):
        yield from _mapped_class(declared, classes)


def _as_table(term: Term) -> Call | None:
    if not isinstance(term, Call) or name_of(term) != "Table":
        return None
    is_reflected = "autoload_with" in term.keywords
    has_columns = any(name_of(each) == "Column" for each in term.arguments)
    return term if first_text(term) and (has_columns or is_reflected) else None


def _table_name(table: Call) -> str:
    return catalog.qualified(text_of(table.keywords.get("schema")), first_text(table))


def _table(call: Call, evidence: str) -> Iterator[changes.Change]:
    name = _table_name(call)
    yield created(name, evidence)
    yield from parts(name, call.arguments, evidence)


def parts(table: str, given: tuple[Term, ...], evidence: str) -> Iterator[changes.Change]:
    """The columns and constraints among a call's arguments."""
    for part in given:
        if isinstance(part, Call) and name_of(part) == "Column":
            yield from _column(table, "", "", part, evidence)
    yield from _constraints(table, given, evidence)


def _mapped_class(declared: Declared, classes: Classes) -> Iterator[Model | changes.Change]:
    if table := _as_table(declared.value("__table__")):
        yield from _table(table, declared.evidence)
        yield declared.model(_table_name(table), NAME)
        return
    lineage = classes.lineage(declared)
    names = {each: _own_table(each, classes) for each in lineage}
    name = next(filter(None, names.values()), "")
    if not name:
        return
    yield declared.model(name, NAME)
    yield created(name, declared.evidence)
    # Mixins and abstract bases give their columns. A mapped parent keeps its own.
    has_parent = any(map(names.get, lineage[1:]))
    for each in [declared] if has_parent else reversed(lineage):
        for attribute, assigned in each.attributes.items():
            if call := _column_call(assigned, is_sqlmodel="table" in declared.term.keywords):
                evidence = f"{each.path}:{assigned.target.line}"
                yield from _column(name, attribute, assigned.annotation, call, evidence)
    yield from _constraints(name, _table_arguments(declared), declared.evidence)


def _table_arguments(declared: Declared) -> tuple[Term, ...]:
    arguments = declared.value("__table_args__")
    return arguments.items if isinstance(arguments, Items) else (arguments,)


def _own_table(declared: Declared, classes: Classes) -> str:
    has_parent = any(text_of(each.value("__tablename__")) for each in classes.lineage(declared)[1:])
    if has_parent and not any(map(_is_primary, declared.attributes.values())):
        return ""  # It shares its parent's table.
    options = [each for each in _table_arguments(declared) if isinstance(each, Record)]
    schema = text_of(options[0].fields.get("schema")) if options else ""
    name = text_of(declared.value("__tablename__")) or _default_name(declared, classes)
    return name and catalog.qualified(schema, name)


def _default_name(declared: Declared, classes: Classes) -> str:
    if text_of(declared.term.keywords.get("table")) == "true":
        return declared.term.name.lower()
    # Flask-SQLAlchemy names the table of a class that has a primary key, its own or a mixin's.
    keyed = [c for c in classes.lineage(declared) if any(map(_is_primary, c.attributes.values()))]
    is_own = bool(keyed) and (keyed[0] is declared or not _is_concrete(keyed[0], classes))
    return snake_case(declared.term.name) if is_own and _is_concrete(declared, classes) else ""


def _is_concrete(declared: Declared, classes: Classes) -> bool:
    is_abstract = text_of(declared.value("__abstract__")) == "true"
    return not is_abstract and "Model" in classes.base_names(declared)


def _is_primary(assigned: Assign) -> bool:
    call = _column_call(assigned, is_sqlmodel=False)
    return call is not None and text_of(call.keywords.get("primary_key")) == "true"


def _column_call(assigned: Assign, is_sqlmodel: bool) -> Call | None:
    value, annotation = assigned.value, assigned.annotation
    if isinstance(value, Call) and name_of(value) in _COLUMNS:
        return value if is_sqlmodel or name_of(value) != "Field" else None
    is_bare = value is None and re.match(r"(\w+\.)?Mapped\[", annotation)
    is_field = is_sqlmodel and annotation and not isinstance(value, Call)
    if (is_bare or is_field) and not assigned.target.name.startswith("_"):
        return Call(None, (), {}, assigned.target.line)
    return None


def _column(
    table: str, attribute: str, annotation: str, call: Call, evidence: str
) -> Iterator[changes.Change]:
    given = {keyword: text_of(value) for keyword, value in call.keywords.items()}
    name = (first_text(call) if name_of(call) != "Field" else "") or given.get("name") or attribute
    references = [a for a in call.arguments if isinstance(a, Call) and name_of(a) == "ForeignKey"]
    kinds = [name_of(each) for each in call.arguments if each not in references and name_of(each)]
    primary = given.get("primary_key") == "true"
    implied = not annotation or bool(_OPTIONAL.search(annotation))
    column = TableColumn(
        name=name,
        type=kinds[0] if kinds else _WRAPPING.sub("", annotation),
        nullable=not primary and given.get("nullable", str(implied).lower()) == "true",
        default=given.get("server_default") or None,
        primary_key=primary,
    )
    yield changes.SetColumn(table, column)
    if "true" in (given.get("unique"), given.get("index")):
        yield TableIndex(table=table, columns=(name,), unique=given.get("unique") == "true")
    if given.get("foreign_key"):
        yield _foreign_key(table, (name,), (given["foreign_key"],), call, evidence)
    for reference in references:
        if target := first_text(reference) or _attribute_target(reference):
            yield _foreign_key(table, (name,), (target,), reference, evidence)


def _attribute_target(reference: Call) -> str:
    """`ForeignKey(User.id)` names the class, which is later replaced by its table."""
    column = reference.arguments[0] if reference.arguments else None
    owner = name_of(getattr(column, "owner", None))
    return f"{owner}.{name_of(column)}" if owner not in ("", "c") else ""


def _foreign_key(
    table: str, columns: tuple[str, ...], targets: tuple[str, ...], call: Call, evidence: str
) -> ForeignKey:
    schema, _, target = targets[0].rpartition(".")[0].rpartition(".")
    return ForeignKey(
        table=table,
        columns=columns,
        target_table=catalog.qualified(schema, target),
        target_columns=tuple(each.rpartition(".")[2] for each in targets),
        on_delete=catalog.on_delete(text_of(call.keywords.get("ondelete"))),
        evidence=evidence,
    )


def _constraints(table: str, parts: tuple[Term, ...], evidence: str) -> Iterator[changes.Change]:
    for part in parts:
        if not isinstance(part, Call):
            continue
        names = texts_of(Items(part.arguments))
        match name_of(part), part.arguments:
            case "UniqueConstraint", _:
                own = text_of(part.keywords.get("name"))
                yield TableIndex(name=own, table=table, columns=names, unique=True)
            case "Index", _ if names:
                unique = text_of(part.keywords.get("unique")) == "true"
                yield TableIndex(name=names[0], table=table, columns=names[1:], unique=unique)
            case "PrimaryKeyConstraint", _:
                yield changes.SetPrimaryKey(table, names)
            case "ForeignKeyConstraint", (columns, targets, *_) if texts_of(targets):
                yield _foreign_key(table, texts_of(columns), texts_of(targets), part, evidence)
