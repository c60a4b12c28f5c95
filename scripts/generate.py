"""Regenerates everything that follows from proto/. With --check, fails on drift instead.

Besides protoc's stubs (`firsthand.v1`), it writes `firsthand.messages`: a frozen dataclass for
each message, a table of methods for each service, and the typed methods of `Client`.
"""

import argparse
import keyword
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor import (
    Descriptor,
    EnumDescriptor,
    FieldDescriptor,
    FileDescriptor,
    MethodDescriptor,
    ServiceDescriptor,
)
from grpc_tools import protoc

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "services/common/firsthand"
GENERATED = ("v1", "messages")
BANNER = "# Generated from proto/ by `make proto`. Do not edit."
DEFAULT_DEADLINE_SECONDS = 30
# Enough for `path(source, target)` and `correct(action, id)`.
POSITIONAL_FIELDS = 2

SCALARS = {
    FieldDescriptor.CPPTYPE_BOOL: ("bool", "False"),
    FieldDescriptor.CPPTYPE_DOUBLE: ("float", "0.0"),
    FieldDescriptor.CPPTYPE_INT32: ("int", "0"),
    FieldDescriptor.CPPTYPE_INT64: ("int", "0"),
    FieldDescriptor.CPPTYPE_STRING: ("str", '""'),
}
WELL_KNOWN = {"google.protobuf.Timestamp": "_datetime", "google.protobuf.Value": "_Any"}
IMPORTS = """
from __future__ import annotations
from collections.abc import Iterable as _Iterable, Iterator as _Iterator, Mapping as _Mapping
from collections.abc import Sequence as _Sequence
from dataclasses import dataclass as _dataclass, field as _field
from datetime import datetime as _datetime
from enum import StrEnum as _StrEnum
from typing import Any as _Any
from firsthand.rpc import methods as _methods
"""


class Protos:
    """The compiled protos, with their comments and options."""

    def __init__(self, compiled: descriptor_pb2.FileDescriptorSet) -> None:
        self.pool = descriptor_pool.DescriptorPool()
        self.comments: dict[str, str] = {}
        self.files: list[FileDescriptor] = []
        for file in compiled.file:
            self.pool.Add(file)
            if file.package == "firsthand.v1" and not file.extension:
                self.files.append(self.pool.FindFileByName(file.name))
                self.comments.update(comments_in(file))
        self.files.sort(key=lambda file: file.name)

    def doc(self, name: str) -> str:
        if not self.comments.get(name):
            sys.exit(f"{name} has no comment. Write one above it in proto/.")
        return self.comments[name]

    def option(self, owner: Any, name: str) -> Any:
        extension = self.pool.FindExtensionByName(f"firsthand.v1.{name}")
        options = message_factory.GetMessageClass(extension.containing_type)
        return options.FromString(owner.GetOptions().SerializeToString()).Extensions[extension]


def comments_in(file: descriptor_pb2.FileDescriptorProto) -> Iterator[tuple[str, str]]:
    """Yields each declaration's full name and the comment above it."""
    found = {
        tuple(place.path): " ".join(place.leading_comments.split())
        for place in file.source_code_info.location
    }
    yield file.name, found.get((file.SYNTAX_FIELD_NUMBER,), "")
    groups: list[tuple[int, Any, str]] = [
        (file.MESSAGE_TYPE_FIELD_NUMBER, file.message_type, "field"),
        (file.ENUM_TYPE_FIELD_NUMBER, file.enum_type, "value"),
        (file.SERVICE_FIELD_NUMBER, file.service, "method"),
    ]
    for number, declarations, members in groups:
        for index, declaration in enumerate(declarations):
            name = f"{file.package}.{declaration.name}"
            yield name, found.get((number, index), "")
            inner = declaration.DESCRIPTOR.fields_by_name[members].number
            for position, member in enumerate(getattr(declaration, members)):
                yield f"{name}.{member.name}", found.get((number, index, inner, position), "")


def module_of(file: FileDescriptor) -> str:
    return Path(file.name).stem


def snake(name: str) -> str:
    words = "".join(f"_{letter}" if letter.isupper() else letter for letter in name)
    spelt = words.lstrip("_").lower()
    return f"{spelt}_" if keyword.iskeyword(spelt) else spelt


def docstring(text: str, indent: str = "    ") -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return textwrap.fill(f'"""{escaped}"""', 96, initial_indent=indent, subsequent_indent=indent)


def reference(named: Descriptor | EnumDescriptor, here: FileDescriptor | None) -> str:
    if named.full_name in WELL_KNOWN:
        return WELL_KNOWN[named.full_name]
    return named.name if named.file is here else f"_{module_of(named.file)}.{named.name}"


def element(field: FieldDescriptor, here: FileDescriptor | None) -> tuple[str, str]:
    """The type and the default of one value of a field."""
    if field.enum_type:
        name = reference(field.enum_type, here)
        return name, f"{name}.UNSPECIFIED"
    if field.message_type:
        return reference(field.message_type, here), "None"
    if field.type == FieldDescriptor.TYPE_BYTES:
        return "bytes", 'b""'
    return SCALARS[field.cpp_type]


def is_map(field: FieldDescriptor) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def annotation(field: FieldDescriptor, here: FileDescriptor | None) -> tuple[str, str]:
    """The type and the default of a whole field."""
    if is_map(field):
        key, value = (element(part, here)[0] for part in field.message_type.fields)
        return f"_Mapping[{key}, {value}]", "{}"
    name, default = element(field, here)
    if field.is_repeated:
        return f"tuple[{name}, ...]", "()"
    return (f"{name} | None", "None") if field.has_presence else (name, default)


def write_enum(protos: Protos, enum: EnumDescriptor) -> Iterator[str]:
    yield f"class {enum.name}(_StrEnum):"
    yield docstring(protos.doc(enum.full_name))
    for value in enum.values:
        name = value.name.removeprefix(f"{snake(enum.name).upper()}_")
        spelt = name if protos.option(enum, "capitals") else name.lower()
        yield f"    {name} = {spelt if value.number else ''!r}"
        yield docstring(protos.doc(f"{enum.full_name}.{value.name}"))


def write_message(protos: Protos, message: Descriptor) -> Iterator[str]:
    yield "@_dataclass(frozen=True, slots=True, kw_only=True)"
    yield f"class {message.name}:"
    yield docstring(protos.doc(message.full_name))
    for field in message.fields:
        name, default = annotation(field, message.file)
        start = "default_factory=dict" if is_map(field) else f"default={default}"
        doc = protos.doc(field.full_name)
        yield f"    {field.name}: {name} = _field({start}, metadata={{'doc': {doc!r}}})"


def method_class(method: MethodDescriptor) -> str:
    if method.client_streaming and method.server_streaming:
        sys.exit(f"{method.full_name} streams both ways. Stream in one direction only.")
    if method.client_streaming:
        return "Upload"
    return "Download" if method.server_streaming else "Unary"


def write_service(protos: Protos, service: ServiceDescriptor) -> Iterator[str]:
    yield f"class {service.name}:"
    yield docstring(protos.doc(service.full_name))
    for method in service.methods:
        deadline = protos.option(method, "deadline_seconds") or DEFAULT_DEADLINE_SECONDS
        role = protos.pool.FindEnumTypeByName("firsthand.v1.Role").values_by_number[
            protos.option(method, "role")
        ]
        needs = f"role={role.name.removeprefix('ROLE_').lower()!r}, " if role.number else ""
        yield (
            f"    {snake(method.name)} = _methods.{method_class(method)}("
            f"service={service.full_name!r}, name={method.name!r}, "
            f"request={reference(method.input_type, service.file)}, "
            f"response={reference(method.output_type, service.file)}, "
            f"served_by={protos.option(service, 'served_by')!r}, "
            f"{needs}deadline={deadline}, doc={protos.doc(method.full_name)!r})"
        )


def write_header(doc: str, files: list[FileDescriptor]) -> Iterator[str]:
    yield BANNER
    yield docstring(doc, indent="")
    yield IMPORTS
    for name in map(module_of, files):
        yield f"from firsthand.messages import {name} as _{name}"


def write_module(protos: Protos, file: FileDescriptor) -> Iterator[str]:
    yield from write_header(protos.doc(file.name), protos.files)
    for enum in file.enum_types_by_name.values():
        yield from write_enum(protos, enum)
    for message in file.message_types_by_name.values():
        yield from write_message(protos, message)
    for service in file.services_by_name.values():
        yield from write_service(protos, service)


def write_client_method(protos: Protos, method: MethodDescriptor) -> Iterator[str]:
    service = method.containing_service
    name = snake(method.name)
    constant = f"_{module_of(service.file)}.{service.name}.{name}"
    request, response = reference(method.input_type, None), reference(method.output_type, None)
    if method.client_streaming:
        yield f"    def {name}(self, parts: _Iterable[{request}]) -> {response}:"
        yield docstring(protos.doc(method.full_name), " " * 8)
        yield f"        return self.upload({constant}, parts)"
        return
    parameters, arguments = ["self"], []
    for field in method.input_type.fields:
        if field.name in ("caller", "anchors"):
            continue
        kind, default = annotation(field, None)
        value = field.name
        if field.is_repeated and not is_map(field):
            kind, value = f"_Sequence[{element(field, None)[0]}]", f"_methods.many({field.name})"
        elif field.enum_type:
            value = f"_methods.choice({kind}, {field.name}, {field.name!r})"
            kind, default = f"{kind} | str", '""'
        parameters.append(f"{field.name}: {kind} = {default}")
        arguments.append(f"{field.name}={value}")
    if len(parameters) > 1 + POSITIONAL_FIELDS:
        parameters.insert(1 + POSITIONAL_FIELDS, "*")
    verb = "download" if method.server_streaming else "call"
    returns = f"_Iterator[{response}]" if method.server_streaming else response
    yield f"    def {name}({', '.join(parameters)}) -> {returns}:"
    yield docstring(protos.doc(method.full_name), " " * 8)
    yield f"        return self.{verb}({constant}, {request}({', '.join(arguments)}))"


def write_public(protos: Protos) -> Iterator[str]:
    every = [
        method
        for file in protos.files
        for service in file.services_by_name.values()
        for method in service.methods
    ]
    methods = [each for each in every if not protos.option(each.containing_service, "internal")]
    names = [method.name for method in methods]
    if twice := {name for name in names if names.count(name) > 1}:
        sys.exit(f"Two public services have an RPC named {min(twice)}. Rename one.")
    yield from write_header("The RPCs that the gateway offers, and the others.", protos.files)
    internal = [each for each in every if each not in methods]
    for table, listed in (("METHODS", methods), ("INTERNAL", internal)):
        yield f"{table}: tuple[_methods.Method[_Any, _Any], ...] = ("
        for method in listed:
            service = method.containing_service
            yield f"    _{module_of(service.file)}.{service.name}.{snake(method.name)},"
        yield ")"
    yield "class Calls(_methods.Transport):"
    yield docstring("The typed methods of `firsthand.Client`.")
    for method in methods:
        yield from write_client_method(protos, method)


def generate(out: Path) -> None:
    sources = sorted(str(path) for path in (ROOT / "proto").rglob("*.proto"))
    compiled = out / "descriptors"
    arguments = [
        f"-I{ROOT / 'proto'}",
        f"-I{resources.files('grpc_tools') / '_proto'}",
        *(f"--{kind}_out={out}" for kind in ("python", "pyi", "grpc_python")),
        f"--descriptor_set_out={compiled}",
        "--include_imports",
        "--include_source_info",
    ]
    if protoc.main(["protoc", *arguments, *sources]):
        sys.exit(1)
    protos = Protos(descriptor_pb2.FileDescriptorSet.FromString(compiled.read_bytes()))
    messages = out / "firsthand/messages"
    messages.mkdir()
    modules = {module_of(file): write_module(protos, file) for file in protos.files}
    for name, lines in {**modules, "public": write_public(protos)}.items():
        (messages / f"{name}.py").write_text("\n".join(lines) + "\n")
    for folder in GENERATED:
        (out / "firsthand" / folder / "__init__.py").write_text(f"{BANNER}\n")
    ruff = [sys.executable, "-m", "ruff"]
    quietly = ["--quiet", "--isolated", "--no-cache", str(messages)]
    subprocess.run([*ruff, "check", "--fix", "--select", "F401,I", *quietly], check=True, cwd=out)
    subprocess.run([*ruff, "format", "--line-length", "100", *quietly], check=True, cwd=out)


def contents(package: Path) -> dict[Path, bytes]:
    return {
        path.relative_to(package): path.read_bytes()
        for folder in GENERATED
        for path in (package / folder).glob("*.py*")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail on drift")
    check = parser.parse_args().check
    with tempfile.TemporaryDirectory() as out:
        generate(Path(out))
        wanted = contents(Path(out) / "firsthand")
    present = contents(PACKAGE)
    drifted = sorted(path for path in {*wanted, *present} if wanted.get(path) != present.get(path))
    if check and drifted:
        sys.exit(f"{', '.join(map(str, drifted))}: out of step with proto/. Run `make proto`.")
    for path in drifted:
        (PACKAGE / path).parent.mkdir(exist_ok=True)
        if path in wanted:
            (PACKAGE / path).write_bytes(wanted[path])
        else:
            (PACKAGE / path).unlink()


if __name__ == "__main__":
    main()
