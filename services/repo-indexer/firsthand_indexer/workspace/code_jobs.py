"""The two steps that workers take for code: a file to its facts, and facts to a segment."""

import marshal
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from firsthand_indexer.analysis.facts import FileFacts
from firsthand_indexer.analysis.parsing import parse
from firsthand_indexer.analysis.project import Project
from firsthand_indexer.jobs.cache import Key
from firsthand_indexer.jobs.workers import long_lived
from firsthand_indexer.model.symbols import Resolution, Symbol, symbol_id
from firsthand_indexer.snapshot.store.segment import Reading, Segment, pack


def packed_facts(path: str, content: bytes) -> bytes:
    return parse(path, content).to_bytes()


def crashed_facts(path: str) -> bytes:
    return replace(parse(path, b""), notes=("it crashes the parser",), skipped=True).to_bytes()


def load_project(facts: Iterable[bytes], configs: Mapping[str, bytes]) -> Project:
    with long_lived():
        return Project(map(FileFacts.from_bytes, facts), configs)


def segments_of(project: Project, files: Sequence[Key]) -> list[Segment]:
    return [_segment(project, path, digest) for path, digest in files]


def share_project(file: Path, facts: Iterable[bytes], configs: Mapping[str, bytes]) -> None:
    """Writes what `segments_from_shared` reads."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as stream:
        marshal.dump((list(facts), dict(configs)), stream)


def segments_from_shared(file: Path, files: Sequence[Key]) -> list[Segment]:
    return segments_of(_shared_project(file), files)


@lru_cache(maxsize=1)
def _shared_project(file: Path) -> Project:
    return load_project(*marshal.loads(file.read_bytes()))


def _segment(project: Project, path: str, digest: str) -> Segment:
    facts = project.files[path]
    try:
        resolution = project.resolve(path)
    except Exception as error:  # One odd file must not stop the index of a whole repository.
        note = f"could not be resolved ({type(error).__name__})"
        return pack(_module_only(facts), Reading(digest, facts.language, (note,), skipped=True))
    return pack(resolution, Reading(digest, facts.language, facts.notes, facts.skipped))


def _module_only(facts: FileFacts) -> Resolution:
    path, last_line = facts.path, facts.definitions[0].end_line
    module = Symbol(
        symbol_id(path), path, path, "module", path, 1, 0, 1, last_line, "", "", "", False
    )
    return Resolution(path, (module,), (), b"")
