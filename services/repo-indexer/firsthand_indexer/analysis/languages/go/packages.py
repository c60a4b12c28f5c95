"""Looks names up across the files of a Go package."""

from __future__ import annotations

from firsthand_indexer.analysis.facts import FileFacts
from firsthand_indexer.analysis.resolver.index import Reader

from . import marks


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def is_test_file(path: str) -> bool:
    return path.endswith("_test.go")


def package_name(reader: Reader, file: FileFacts) -> str:
    index = reader.export(file, marks.PACKAGE)
    return "" if index is None else str(file.expressions[index][1])


def offers(reader: Reader, folder: str, name: str) -> list[tuple[FileFacts, int]]:
    """Each file of a folder that exports a name, with the expression."""
    files = (reader.file(path) for path in reader.providers(marks.in_package(folder, name)))
    found = ((file, reader.export(file, name)) for file in files if file)
    return [(file, index) for file, index in found if index is not None]


def siblings_offer(reader: Reader, file: FileFacts, name: str) -> list[tuple[FileFacts, int]]:
    """The same within a file's own package: a folder may also hold `x_test` and a `main`."""
    package = package_name(reader, file)
    found = offers(reader, folder_of(file.path), name)
    return [(other, index) for other, index in found if package_name(reader, other) == package]
