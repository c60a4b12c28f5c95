"""The fields of the SCIP format (scip.proto, at github.com/scip-code/scip) that Firsthand reads.

Protobuf skips the rest. The classes are made at run time, in a pool of their own, so they cannot
clash with another library's copy of the schema.
"""

from functools import cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto

# Each field is its name, its number and its type; a type in brackets is repeated.
_MESSAGES = {
    # Documents stay bytes until they are asked for, so only one is decoded at a time.
    "Index": (("metadata", 1, "Metadata"), ("documents", 2, "[bytes]")),
    "Metadata": (("tool_info", 2, "ToolInfo"),),
    "ToolInfo": (("name", 1, "string"),),
    "Document": (
        ("relative_path", 1, "string"),
        ("occurrences", 2, "[Occurrence]"),
        ("symbols", 3, "[SymbolInformation]"),
        ("position_encoding", 6, "int32"),
    ),
    "Occurrence": (
        ("range", 1, "[int32]"),
        ("symbol", 2, "string"),
        ("symbol_roles", 3, "int32"),
        # Newer indexers write one of these and leave `range` empty.
        ("single_line_range", 8, "SingleLineRange"),
        ("multi_line_range", 9, "MultiLineRange"),
    ),
    "SingleLineRange": (
        ("line", 1, "int32"),
        ("start_character", 2, "int32"),
        ("end_character", 3, "int32"),
    ),
    "MultiLineRange": (
        ("start_line", 1, "int32"),
        ("start_character", 2, "int32"),
        ("end_line", 3, "int32"),
        ("end_character", 4, "int32"),
    ),
    "SymbolInformation": (("symbol", 1, "string"), ("relationships", 4, "[Relationship]")),
    "Relationship": (("symbol", 1, "string"), ("is_implementation", 3, "bool")),
}
_SCALARS = {
    "bool": _Field.TYPE_BOOL,
    "bytes": _Field.TYPE_BYTES,
    "int32": _Field.TYPE_INT32,
    "string": _Field.TYPE_STRING,
}


@cache
def message(name: str) -> Any:
    """The class of one of the messages above."""
    return message_factory.GetMessageClass(_pool().FindMessageTypeByName(f"scip.{name}"))


@cache
def _pool() -> descriptor_pool.DescriptorPool:
    file = descriptor_pb2.FileDescriptorProto(name="scip.proto", package="scip", syntax="proto3")
    for message_name, fields in _MESSAGES.items():
        declared = file.message_type.add(name=message_name)
        for name, number, spelt in fields:
            kind = spelt.strip("[]")
            declared.field.add(
                name=name,
                number=number,
                label=_Field.LABEL_OPTIONAL if kind == spelt else _Field.LABEL_REPEATED,
                type=_SCALARS.get(kind, _Field.TYPE_MESSAGE),
                type_name=None if kind in _SCALARS else f".scip.{kind}",
            )
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool
