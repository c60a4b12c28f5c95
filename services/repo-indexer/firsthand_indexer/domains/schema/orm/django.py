"""Django's models."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from firsthand.messages.runtime import ForeignKey, TableColumn, TableIndex
from firsthand_indexer.analysis.outline.terms import (
    Call,
    Class,
    Items,
    Term,
    Text,
    name_of,
    text_of,
    texts_of,
)
from firsthand_indexer.domains.schema import changes

from .models import Classes, Declared, Model, assignments, created

NAME = "Django"
SIGNS = (
    rb"models\.Model\)|= models\.(?:\w+Field|ForeignKey)\(|\(Model\)|\(Abstract\w*User\b"
    rb"|proxy = True|\(AppConfig\)|AUTH_USER_MODEL ="
)

_BASES = frozenset({"Model", "AbstractUser", "AbstractBaseUser"})
_REFERENCES = ("ForeignKey", "OneToOneField")
_MANY = "ManyToManyField"
_APP_FOLDER = re.compile(r"(?:(.*)/)?models(?:\.py$|/)")
_DEFAULT_USER = "auth.User"


@dataclass(frozen=True)
class _Apps:
    classes: Classes
    labels: Mapping[Declared, str]
    user: str

    def table(self, model: Declared) -> str:
        if _option(model, "proxy") == "true":
            parents = [each for each in self.classes.lineage(model)[1:] if each in self.labels]
            return self.table(parents[0]) if parents else ""
        return _option(model, "db_table") or f"{self.labels[model]}_{model.term.name.lower()}"

    def target(self, source: Declared, named: Term) -> tuple[str, str]:
        """The name and the table of the model that a relation points at."""
        spelt = text_of(named) or name_of(named)
        if spelt in ("AUTH_USER_MODEL", "get_user_model"):
            spelt = self.user
        label, _, name = (source.term.name if spelt == "self" else spelt).lower().rpartition(".")
        found = [each for each in self.labels if each.term.name.lower() == name]
        near = [each for each in found if self.labels[each] == (label or self.labels[source])]
        if chosen := near or ([] if label else found):
            return name, self.table(chosen[0])
        if not label and name == "user":
            # Django's own, or what `get_user_model()` gave.
            return self.target(source, Text(self.user))
        return name, f"{label}_{name}" if label else ""


def read(classes: Classes) -> Iterator[Model | changes.Change]:
    labels = {
        each.path.rpartition("/")[0]: text_of(each.value("label"))
        for each in classes.of(".py")
        if "AppConfig" in map(name_of, each.term.bases)
    }
    models = {
        each: _label(each, labels, classes)
        for each in classes.of(".py")
        if _is_model(each, classes)
    }
    settings = (assignments(each).get("AUTH_USER_MODEL") for each in classes.outlines.values())
    users = (text_of(each.value) for each in settings if each)
    user = next((each for each in users if "." in each), _DEFAULT_USER)
    apps = _Apps(classes, models, user)
    for model in models:
        if table := apps.table(model):
            yield model.model(table, NAME)
            if _option(model, "proxy") != "true":
                yield from _table(model, table, apps)


def _is_model(declared: Declared, classes: Classes) -> bool:
    if _option(declared, "abstract") == "true" or not declared.path.endswith(".py"):
        return False
    lineage = classes.lineage(declared)
    bases = [base for each in lineage for base in each.term.bases]
    values = [assigned.value for each in lineage for assigned in each.attributes.values()]
    if any(_qualifier(base) == "db" for base in bases):
        return False
    fields = [each for each in values if _is_field(each)]
    if any(name_of(base) in _BASES for base in bases):
        return bool(fields or _APP_FOLDER.search(declared.path))
    # A base from another package, such as TimeStampedModel.
    return any(_qualifier(each) == "models" for each in fields) and bool(
        bases and _APP_FOLDER.search(declared.path)
    )


def _qualifier(term: Term) -> str:
    named = term.callee if isinstance(term, Call) else term
    return name_of(getattr(named, "owner", None))


def _is_field(term: Term) -> bool:
    name = name_of(term)
    return isinstance(term, Call) and (name in _REFERENCES or name[1:].endswith("Field"))


def _options(model: Declared) -> dict[str, Term]:
    metas = [each for each in model.term.body if isinstance(each, Class) and each.name == "Meta"]
    return {name: each.value for meta in metas for name, each in assignments(meta.body).items()}


def _option(model: Declared, name: str) -> str:
    return text_of(_options(model).get(name))


def _label(model: Declared, labels: Mapping[str, str], classes: Classes) -> str:
    app = _APP_FOLDER.search(model.path)
    folder = (app[1] or "") if app else model.path.rpartition("/")[0]
    named = _option(model, "app_label") or labels.get(folder)
    return named or folder.rpartition("/")[2] or classes.view.root.name


def _table(model: Declared, table: str, apps: _Apps) -> Iterator[changes.Change]:
    yield created(table, model.evidence)
    lineage = apps.classes.lineage(model)
    parent = next((each for each in lineage[1:] if each in apps.labels), None)
    inherited = set(apps.classes.lineage(parent)) if parent else set()
    fields = {
        name: (assigned.value, f"{each.path}:{assigned.target.line}")
        for each in reversed(lineage)
        for name, assigned in each.attributes.items()
        if each not in inherited and isinstance(assigned.value, Call) and _is_field(assigned.value)
    }
    if parent:
        link = f"{parent.term.name.lower()}_ptr_id"
        yield from _reference(table, link, apps.table(parent), model.evidence)
        yield changes.SetPrimaryKey(table, (link,))
    elif not any(_is_set(call, "primary_key") for call, _ in fields.values()):
        yield _automatic_key(table)
    columns = {name: _column_name(name, call) for name, (call, _) in fields.items()}
    for name, (call, evidence) in fields.items():
        related = call.keywords.get("to") or next(iter(call.arguments), None)
        if name_of(call) != _MANY:
            target = apps.target(model, related)[1] if name_of(call) in _REFERENCES else ""
            yield from _field(table, columns[name], call, target, evidence)
        elif "through" not in call.keywords:
            joining = text_of(call.keywords.get("db_table")) or f"{table}_{name}"
            ends = (model.term.name.lower(), table), apps.target(model, related)
            yield from _joining_table(joining, *ends, evidence)
    yield from _indexes(table, _options(model), columns)


def _is_set(call: Call, keyword: str) -> bool:
    return text_of(call.keywords.get(keyword)) == "true"


def _column_name(name: str, call: Call) -> str:
    implied = f"{name}_id" if name_of(call) in _REFERENCES else name
    return text_of(call.keywords.get("db_column")) or implied


def _automatic_key(table: str) -> changes.SetColumn:
    return changes.SetColumn(table, TableColumn(name="id", type="AutoField", primary_key=True))


def _field(
    table: str, name: str, call: Call, target: str, evidence: str
) -> Iterator[changes.Change]:
    column = TableColumn(
        name=name,
        type=name_of(call),
        nullable=_is_set(call, "null"),
        primary_key=_is_set(call, "primary_key"),
    )
    yield changes.SetColumn(table, column)
    unique = _is_set(call, "unique") or name_of(call) == "OneToOneField"
    if unique or _is_set(call, "db_index"):
        yield TableIndex(table=table, columns=(name,), unique=unique)
    if target:
        yield ForeignKey(table=table, columns=(name,), target_table=target, evidence=evidence)


def _reference(table: str, name: str, target: str, evidence: str) -> Iterator[changes.Change]:
    yield changes.SetColumn(table, TableColumn(name=name, type="ForeignKey"))
    if target:
        yield ForeignKey(table=table, columns=(name,), target_table=target, evidence=evidence)


def _joining_table(
    table: str, source: tuple[str, str], target: tuple[str, str], evidence: str
) -> Iterator[changes.Change]:
    yield created(table, evidence)
    yield _automatic_key(table)
    prefixes = ("from_", "to_") if source[0] == target[0] else ("", "")
    for prefix, (model, end) in zip(prefixes, (source, target), strict=True):
        yield from _reference(table, f"{prefix}{model}_id", end, evidence)


def _indexes(
    table: str, options: Mapping[str, Term], columns: Mapping[str, str]
) -> Iterator[TableIndex]:
    def index(name: str, fields: Term, unique: bool) -> Iterator[TableIndex]:
        names = [field.removeprefix("-") for field in texts_of(fields)]
        if spelt := tuple(columns.get(field, field) for field in names):
            yield TableIndex(name=name, table=table, columns=spelt, unique=unique)

    together = options.get("unique_together")
    for fields in (together, *_listed(together)):
        if isinstance(fields, Items):
            yield from index("", fields, unique=True)
    for call in (*_listed(options.get("indexes")), *_listed(options.get("constraints"))):
        if isinstance(call, Call):
            unique = name_of(call) == "UniqueConstraint"
            yield from index(
                text_of(call.keywords.get("name")), call.keywords.get("fields"), unique
            )


def _listed(term: Term) -> tuple[Term, ...]:
    return term.items if isinstance(term, Items) else ()
