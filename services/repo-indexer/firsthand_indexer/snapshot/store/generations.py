"""Generations on disk. Each is a folder, and one small file names the folder that is current.

current                  the number of the current generation
generations/7/manifest.json
generations/7/segments   the parsed code, which the tools answer from
generations/7/joined     the other domains' nodes and edges, for questions from other repositories
generations/7/borders    what it offers to other repositories and needs of them
generations/7/graph.kuzu all domains joined, which Cypher answers from
"""

from __future__ import annotations

import json
import marshal
import os
import pickle
import shutil
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from firsthand.files import write_atomically
from firsthand_indexer.jobs.workers import Workers, batches
from firsthand_indexer.model.nodes import FILE, Link, Node, code_links, defines
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.contribution import Border
from firsthand_indexer.snapshot.store import kuzu_graph
from firsthand_indexer.snapshot.store.segment import Segment

# How a generation's files are laid out and packed. One of another format is never opened.
FORMAT_VERSION = f"1 marshal {marshal.version}"
SEGMENTS, GRAPH, MANIFEST = "segments", "graph.kuzu", "manifest.json"
JOINED, BORDERS, _REFINED = "joined", "borders", "refined"
_LENGTH_BYTES = 8
_READ_BYTES = 1 << 20
# Packing holds the interpreter's lock, so it is done in pieces of about a millisecond.
_ROWS_AT_ONCE = 500
# Only Cypher waits for Kuzu's load, so it gives way to all other work.
_NICENESS = 5


@dataclass(frozen=True)
class Manifest:
    format_version: str
    content_version: str
    """What made the facts. A generation of another answers, as stale, until it is rebuilt."""
    signature: int
    checksums: dict[str, int]


@dataclass(frozen=True)
class Contents:
    """What a generation joins."""

    parsed: Mapping[str, Segment]
    configs: Mapping[str, bytes]
    refined: Sequence[Segment] = ()
    nodes: Sequence[Node] = ()
    links: Sequence[Link] = ()
    borders: Mapping[str, Border] = field(default_factory=dict)

    def signature(self) -> int:
        """The same in every process for the same contents."""
        segments = (*self.parsed.values(), *self.refined)
        revisions = sorted((each.path, each.revision) for each in segments)
        signature = 0
        ends = (end for each in self.borders.values() for end in (each.offers, each.needs))
        parts: list[Sequence[Any]] = [
            revisions,
            sorted(self.configs.items()),
            self.nodes,
            self.links,
        ]
        for rows in (*parts, *ends):
            for batch in batches(rows, _ROWS_AT_ONCE):
                signature = zlib.crc32(ascii(batch).encode(), signature)
        return signature


@dataclass(frozen=True)
class Generation:
    number: int
    folder: Path
    manifest: Manifest

    @property
    def graph(self) -> Path:
        return self.folder / GRAPH

    def is_sound(self, name: str) -> bool:
        try:
            return _checksum(self.folder / name) == self.manifest.checksums[name]
        except (OSError, KeyError):
            return False

    def read(self) -> Contents:
        configs, *segments = _read_pieces(self.folder / SEGMENTS)
        parsed = {segment.path: segment for segment in map(Segment.from_bytes, segments)}
        return Contents(parsed, marshal.loads(configs))

    def joined(self) -> tuple[list[Node], list[Link]]:
        return _joined(self.folder)

    def borders(self) -> Mapping[str, Border] | None:
        return (
            pickle.loads((self.folder / BORDERS).read_bytes()) if self.is_sound(BORDERS) else None
        )


class Generations:
    def __init__(self, folder: Path, content_version: str) -> None:
        self.pointer = folder / "current"
        self._folder = folder / "generations"
        self._content_version = content_version

    def current(self) -> Generation | None:
        """The generation that is named as current, if it has this format. Nothing is checked."""
        try:
            number = int(self.pointer.read_text())
            folder = self._folder / str(number)
            manifest = Manifest(**json.loads((folder / MANIFEST).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        return (
            Generation(number, folder, manifest)
            if manifest.format_version == FORMAT_VERSION
            else None
        )

    def recover(self) -> Generation | None:
        """The current generation, if its code can be used. Whatever else is there is cleared."""
        found = self.current()
        sound = [found] if found and found.is_sound(SEGMENTS) else []
        self.release(keep=sound)
        return sound[0] if sound else None

    def is_outdated(self, generation: Generation) -> bool:
        return generation.manifest.content_version != self._content_version

    def holds(self, generation: Generation, signature: int) -> bool:
        """Whether building contents with this signature would only make the same again."""
        return generation.manifest.signature == signature and not self.is_outdated(generation)

    def save(self, number: int, contents: Contents, signature: int) -> Generation:
        """Stores the code and then names it as current. If that fails, nothing has changed."""
        folder = self._folder / str(number)
        shutil.rmtree(folder, ignore_errors=True)
        try:
            folder.mkdir(parents=True)
            parsed = (segment.to_bytes() for segment in contents.parsed.values())
            _write_pieces(folder / SEGMENTS, chain([marshal.dumps(dict(contents.configs))], parsed))
            rows: list[Any] = [*contents.nodes, *contents.links]
            _write_pieces(folder / JOINED, map(pickle.dumps, batches(rows, _ROWS_AT_ONCE)))
            (folder / BORDERS).write_bytes(pickle.dumps(contents.borders))
            checksums = {name: _checksum(folder / name) for name in (SEGMENTS, JOINED, BORDERS)}
            manifest = Manifest(FORMAT_VERSION, self._content_version, signature, checksums)
            _write_manifest(folder, manifest)
            write_atomically(self.pointer, str(number).encode())
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return Generation(number, folder, manifest)

    def add_graph(self, saved: Generation, contents: Contents, by: Workers) -> Generation:
        """Loads Kuzu's graph. It counts only once it is checked and the manifest lists it."""
        folder = saved.folder
        _write_pieces(folder / _REFINED, (each.to_bytes() for each in contents.refined))
        checksums = {**saved.manifest.checksums, GRAPH: by.run(_join, folder)}
        manifest = replace(saved.manifest, checksums=checksums)
        _write_manifest(folder, manifest)
        return replace(saved, manifest=manifest)

    def release(self, keep: Iterable[Generation]) -> None:
        kept = {generation.folder for generation in keep}
        for folder in set(self._folder.glob("*")) - kept:
            shutil.rmtree(folder, ignore_errors=True)


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / MANIFEST, json.dumps(asdict(manifest)).encode())


def _join(folder: Path) -> int:
    """In a worker: loads the code and the other domains into one graph, and gives its checksum."""
    os.nice(_NICENESS)
    nodes, links = _joined(folder)
    symbols = (symbol for segment in _served(folder) for symbol in segment.symbols())
    code = (link for segment in _served(folder) for link in _links_of(segment))
    kuzu_graph.write(folder / GRAPH, symbols, nodes, chain(code, links))
    (folder / _REFINED).unlink()
    return _checksum(folder / GRAPH)


def _joined(folder: Path) -> tuple[list[Node], list[Link]]:
    rows = [row for piece in _read_pieces(folder / JOINED) for row in pickle.loads(piece)]
    return [row for row in rows if type(row) is Node], [row for row in rows if type(row) is Link]


def _served(folder: Path) -> Iterator[Segment]:
    """Each file's segment, the refined one if there is one, read one at a time."""
    seen = set()
    parsed = islice(_read_pieces(folder / SEGMENTS), 1, None)
    for segment in map(Segment.from_bytes, chain(_read_pieces(folder / _REFINED), parsed)):
        if segment.path not in seen:
            seen.add(segment.path)
            yield segment


def _links_of(segment: Segment) -> Iterator[Link]:
    yield from map(_definition_of, segment.symbols())
    yield from code_links(segment.path, segment.edges())


def _definition_of(symbol: Symbol) -> Link:
    return defines(symbol.parent or FILE + symbol.path, symbol.id, symbol.path)


def _write_pieces(file: Path, pieces: Iterable[bytes]) -> None:
    with file.open("wb", buffering=_READ_BYTES) as stream:
        for piece in pieces:
            stream.write(len(piece).to_bytes(_LENGTH_BYTES))
            stream.write(piece)


def _read_pieces(file: Path) -> Iterator[bytes]:
    with file.open("rb", buffering=_READ_BYTES) as stream:
        while length := stream.read(_LENGTH_BYTES):
            yield stream.read(int.from_bytes(length))


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(_READ_BYTES):
            checksum = zlib.crc32(block, checksum)
    return checksum
