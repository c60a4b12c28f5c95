"""Reads the exports of an `OfferingWalk`, and chooses between files that offer the same."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import commonpath

from firsthand_indexer.analysis.facts import FileFacts

from .index import Reader
from .values import Named


def exported(reader: Reader, file: FileFacts, name: str) -> tuple[int, ...]:
    index = reader.export(file, name)
    return () if index is None else file.expressions[index][2:]


def offered(
    reader: Reader, tag: str, at_most: int | None = None
) -> Iterator[tuple[FileFacts, int]]:
    """Each expression that any file offers under a tag; none if too many files do."""
    paths = reader.providers(tag)
    if at_most is None or len(paths) <= at_most:
        for file in filter(None, map(reader.file, paths)):
            yield from ((file, index) for index in exported(reader, file, tag))


def nearest(file: FileFacts, definitions: list[Named]) -> list[Named]:
    """Those whose paths have the most folders in common with a file's."""
    if len(definitions) < 2:
        return definitions
    shared = [len(commonpath([each.path, file.path])) for each in definitions]
    return [each for each, size in zip(definitions, shared, strict=True) if size == max(shared)]
