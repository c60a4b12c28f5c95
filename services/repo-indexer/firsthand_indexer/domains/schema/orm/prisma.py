"""Prisma's schema files, and the calls of its generated client."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from firsthand.messages.runtime import EnumType, ForeignKey, TableColumn, TableIndex
from firsthand.text.decode import decode
from firsthand_indexer.analysis.outline.lowering import line_of
from firsthand_indexer.domains.schema import catalog, changes
from firsthand_indexer.domains.schema.accesses import Access
from firsthand_indexer.model.nodes import READ, WRITE
from firsthand_indexer.syntax.text import source_of
from firsthand_indexer.syntax.trees import parse_file

from .models import created, snake_case

EXTENSION = ".prisma"

_READS = "find(?:Many|First|Unique)(?:OrThrow)?|count|aggregate|groupBy"
_WRITES = "(?:create|update|delete)(?:Many(?:AndReturn)?)?|upsert"
CALL = rf"\.(\w+)\s*\.(?:({_READS})|{_WRITES})\b".encode()

_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//.*')
_BLOCK = re.compile(r"^[ \t]*(model|view|enum)\s+(\w+)\s*\{(.*?)^\s*\}", re.MULTILINE | re.DOTALL)
_FIELD = re.compile(r"""\s*(\w+)(?:\s+(\w+)(?:\("[^"]*"\))?(\[\]|\?)?)?(.*)""")
_DEFAULT = re.compile(r"""@default\(((?:"[^"]*"|\((?:"[^"]*"|[^)])*\)|[^)])*)\)""")


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    modifier: str
    attributes: str
    line: int

    @property
    def column(self) -> str:
        return _mapped("@map", self.attributes) or self.name


@dataclass(frozen=True)
class Block:
    kind: str
    name: str
    path: str
    line: int
    fields: tuple[Field, ...]
    attributes: str  # The lines that start with `@@`.

    @property
    def table(self) -> str:
        name = _mapped("@@map", self.attributes) or self.name
        return catalog.qualified(_mapped("@@schema", self.attributes), name)

    def columns(self, listed: str) -> tuple[str, ...]:
        columns = {field.name: field.column for field in self.fields}
        names = re.findall(r"(\w+)(?:\([^)]*\))?", listed)
        return tuple(columns.get(name, name) for name in names)


def read_blocks(path: str, content: bytes) -> tuple[Block, ...]:
    text = _COMMENT.sub(r"\1", decode(content))
    blocks = []
    for found in _BLOCK.finditer(text):
        first = text.count("\n", 0, found.start(3)) + 1
        lines = found[3].split("\n")
        matches = enumerate(map(_FIELD.fullmatch, lines), first)
        fields = [Field(m[1], m[2] or "", m[3] or "", m[4], line) for line, m in matches if m]
        attributes = "\n".join(line for line in lines if line.lstrip().startswith("@@"))
        blocks.append(Block(found[1], found[2], path, first, tuple(fields), attributes))
    return tuple(blocks)


def read_calls(path: str, content: bytes) -> tuple[Access, ...]:
    """Each `x.user.findMany(...)`. An access names the client's property, not yet a table."""
    source = source_of(content)
    root = parse_file(path, source)
    calls = []
    for found in re.finditer(CALL, source):
        node = root.descendant_for_byte_range(*found.span(1))
        if node and node.type == "property_identifier":
            calls.append(
                Access(found[1].decode(), READ if found[2] else WRITE, "orm", line_of(node))
            )
    return tuple(calls)


def properties(blocks: Mapping[str, Block]) -> dict[str, str]:
    """The table behind each property of the client."""
    models = (block for block in blocks.values() if block.kind != "enum")
    return {model.name[0].lower() + model.name[1:]: model.table for model in models}


def tables(blocks: Mapping[str, Block]) -> Iterator[changes.Change]:
    for block in blocks.values():
        if block.kind == "enum":
            values = (_mapped("@map", each.attributes) or each.name for each in block.fields)
            yield EnumType(name=block.table, values=tuple(values))
            continue
        kind = catalog.VIEW if block.kind == "view" else catalog.TABLE
        yield created(block.table, f"{block.path}:{block.line}", kind)
        for field in block.fields:
            other = blocks.get(field.type)
            if other and other.kind != "enum":
                yield from _relation(block, field, other)
            else:
                yield from _column(block.table, field, other.table if other else field.type)
        for rule, listed in re.findall(r"@@(id|unique|index)\([^[\n]*\[(.*?)\]", block.attributes):
            columns = block.columns(listed)
            if rule == "id":
                yield changes.SetPrimaryKey(block.table, columns)
            else:
                yield TableIndex(table=block.table, columns=columns, unique=rule == "unique")


def _mapped(attribute: str, attributes: str) -> str:
    found = re.search(rf'(?<!@){attribute}\(\s*(?:name:\s*)?"([^"]*)"', attributes)
    return found[1] if found else ""


def _column(table: str, field: Field, kind: str) -> Iterator[changes.Change]:
    default = _DEFAULT.search(field.attributes)
    column = TableColumn(
        name=field.column,
        type=kind + field.modifier.removesuffix("?"),
        nullable=field.modifier == "?",
        default=default[1] if default else None,
        primary_key=bool(re.search(r"@id\b", field.attributes)),
    )
    yield changes.SetColumn(table, column)
    if "@unique" in field.attributes:
        yield TableIndex(table=table, columns=(field.column,), unique=True)


def _relation(block: Block, field: Field, other: Block) -> Iterator[changes.Change]:
    evidence = f"{block.path}:{field.line}"
    lists = dict(re.findall(r"(fields|references):\s*\[(.*?)\]", field.attributes))
    if "fields" in lists:
        action = re.search(r"onDelete:\s*(\w+)", field.attributes)
        yield ForeignKey(
            table=block.table,
            columns=block.columns(lists["fields"]),
            target_table=other.table,
            target_columns=other.columns(lists.get("references", "")),
            on_delete=catalog.on_delete(snake_case(action[1]).replace("_", " ")) if action else "",
            evidence=evidence,
        )
    elif _is_many_to_many(block, field, other):
        first, second = sorted((block, other), key=lambda each: each.name)
        table = "_" + (_mapped("@relation", field.attributes) or f"{first.name}To{second.name}")
        yield created(table, evidence)
        for column, end in (("A", first), ("B", second)):
            yield changes.SetColumn(table, TableColumn(name=column))
            yield ForeignKey(
                table=table, columns=(column,), target_table=end.table, evidence=evidence
            )


def _is_many_to_many(block: Block, field: Field, other: Block) -> bool:
    relation = _mapped("@relation", field.attributes)
    return field.modifier == "[]" and any(
        (back.type, back.modifier) == (block.name, "[]")
        and _mapped("@relation", back.attributes) == relation
        for back in other.fields
        if back is not field
    )
