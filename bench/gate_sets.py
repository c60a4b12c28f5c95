"""The labelled sets that the gate is fitted and scored on, and the crowd that can surround them."""

import ast
import json
import random
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from firsthand.messages.feed import FeedEpisode, FeedMemory
from firsthand.messages.memory import Episode, Kind, Memory
from firsthand.messages.recall import EvaluateRequest, Mode, Stakes, TrialMemory, TrialQuery
from firsthand_gate.answers import evaluation
from firsthand_gate.replica.index import Index
from firsthand_gate.settings import Settings
from firsthand_gateway.commands.evaluate import read_memories, read_queries

DATA = Path(__file__).parent / "data" / "gate"
OWN_MAKE = ("web", "devices", "data", "notes", "systems", "product")
LESSONS = ("lessons", "commits", "apps")
DEVELOPMENT = (*OWN_MAKE, *LESSONS, "team", "changes")
FOR_MULTILINGUAL = ("web", "product", "lessons", "commits", "team", "changes", "translated")
# These are also asked with one memory in the store, as a new user has.
FITTED_ALONE = ("web", "product", "commits", "team")
HELD_OUT = ("platforms", "libraries")
NOW = datetime(2027, 1, 1, tzinfo=UTC)
SHORTEST_PARAGRAPH, LONGEST_PARAGRAPH = 100, 400


@dataclass(frozen=True)
class LabelledSet:
    name: str
    memories: tuple[TrialMemory, ...]
    queries: tuple[TrialQuery, ...]
    leads: dict[str, str] = field(default_factory=dict)
    """For a query, the memory that is a fair WEAK."""
    pairs: dict[frozenset[str], str] = field(default_factory=dict)
    """The memories that repeat or contradict each other, and which they do."""

    @property
    def kind(self) -> str:
        kinds = dict.fromkeys(OWN_MAKE, "own make") | dict.fromkeys(LESSONS, "real repositories")
        return kinds.get(self.name, self.name)

    def pose(
        self, index: Index, mode: Mode = Mode.BALANCED, stakes: Stakes = Stakes.CHANGE
    ) -> evaluation.Pose:
        request = EvaluateRequest(memories=self.memories, mode=mode, stakes=stakes)
        return evaluation.trial_store(request, index, Settings(), NOW)


def alone(labelled: LabelledSet) -> LabelledSet:
    """A new user's store: each query meets only its answer or, if it has none, its fair lead."""
    replaced = {each.supersedes for each in labelled.memories}
    single = {m.id for m in labelled.memories if not m.supersedes and m.id not in replaced}
    queries = (
        replace(trial, store=(only,))
        for trial in labelled.queries
        if (only := trial.answer or labelled.leads.get(trial.id) or next(iter(trial.store), ""))
        in single
        and trial.category not in ("contradiction", "outdated")
    )
    return replace(labelled, queries=tuple(queries))


def load(name: str) -> LabelledSet:
    """One of the project's sets, or the path of a folder of the same form."""
    folder = DATA / name if (DATA / name).is_dir() else Path(name)
    memories, queries = folder / "memories.jsonl", folder / "queries.jsonl"
    leads = {row["id"]: row["lead"] for row in _rows(queries) if row.get("lead")}
    pairs = {
        frozenset((row["id"], row[link])): link
        for row in _rows(memories)
        for link in ("repeats", "contradicts", "supersedes")
        if row.get(link)
    }
    return LabelledSet(folder.name, read_memories(memories), read_queries(queries), leads, pairs)


def _rows(*paths: Path) -> Iterator[dict[str, str]]:
    for path in paths:
        yield from map(json.loads, path.read_text().splitlines())


def graft(folder: Path, *, italian: bool = False) -> LabelledSet:
    """Graft's own test (AEndrix03/Graft), from a folder with its three JSON Lines files."""
    memories = (
        TrialMemory(id=row["key"], text=f"{row['title']}. {row['body']}")
        for row in _rows(folder / "nodes.jsonl", folder / "project_nodes.jsonl")
    )
    queries = (
        TrialQuery(id=str(at), category=row["kind"], query=row["query"], answer=row["expect"] or "")
        for at, row in enumerate(_rows(folder / "heldout.jsonl"), 1)
        if italian or row["kind"] != "crosslang"
    )
    return LabelledSet("graft", tuple(memories), tuple(queries))


def add_crowd(pose: evaluation.Pose, labelled: LabelledSet, size: int) -> None:
    """Adds other memories and raw episodes, two to one, to the set's store."""
    index, _ = pose(replace(labelled.queries[0], store=()))
    for number, text in enumerate(paragraphs(size)):
        if number % 3:
            memory = Memory(id=f"other-{number}", kind=Kind.FACT, text=text)
            index.catalog.put_memory(FeedMemory(memory=memory, audience=evaluation.TRIAL))
        else:
            episode = Episode(id=f"episode-{number}", excerpt=f"Agent: {text}")
            index.catalog.put_episode(FeedEpisode(episode=episode, audience=evaluation.TRIAL))


def paragraphs(count: int) -> list[str]:
    """Real technical prose that needs no download: docstrings of Python's standard library."""
    found: set[str] = set()
    library = Path(sysconfig.get_path("stdlib"))
    for path in sorted(library.rglob("*.py")):
        if not {"site-packages", "test", "tests", "lib2to3"} & set(path.relative_to(library).parts):
            found.update(_docstring_paragraphs(path))
    return random.Random(0).sample(sorted(found), min(count, len(found)))


def _docstring_paragraphs(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            for paragraph in (ast.get_docstring(node) or "").split("\n\n"):
                text = " ".join(paragraph.split())
                if SHORTEST_PARAGRAPH <= len(text) <= LONGEST_PARAGRAPH and ">>>" not in text:
                    yield text
