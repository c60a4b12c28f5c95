"""Scores the gate as it is served, and the prompt hook, on labelled sets.

Usage: python -m bench.gate [SET or FOLDER...] [--graft FOLDER] [--crowd 3000] [--memo FILE]

`firsthand eval FOLDER` gives one set by category, beside BM25 alone and a cosine threshold.
"""

import argparse
import logging
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import structlog

from bench import gate_memo, gate_sets
from firsthand.messages.recall import Mode, Stakes, TrialQuery, Verdict
from firsthand_gate.answers import brief, evaluation, recall
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.index import Index
from firsthand_gate.retrieval.readiness import prepare
from firsthand_gate.settings import Settings

COLUMNS = (
    "STRONG is right",
    "answerable: STRONG",
    "returned",
    "unanswerable: STRONG",
    "near miss: STRONG",
    "plain: STRONG",
    "unrelated: MISS",
    "task: hook right",
    "unrelated: hook speaks",
)


@dataclass(frozen=True)
class Asked:
    labelled: gate_sets.LabelledSet
    trial: TrialQuery
    index: Index
    found: recall.Search

    def is_right(self, memory) -> bool:
        return memory.id in evaluation.right_answers(self.trial)


def ask(index, labelled, mode=Mode.BALANCED, stakes=Stakes.CHANGE, crowd=0) -> list[Asked]:
    pose, asked = labelled.pose(index, mode, stakes), []
    if crowd:
        gate_sets.add_crowd(pose, labelled, crowd)
    for trial in labelled.queries:
        own, request = pose(trial)
        list(evaluation.embed_all(own, request))
        asked.append(Asked(labelled, trial, own, recall.search(prepare(own, request))))
    return asked


def outcomes(asked: Asked):
    """For each column that the query counts in, whether it is a hit."""
    response, category = recall.verdict(asked.found), asked.trial.category
    is_strong = response.verdict is Verdict.STRONG
    is_right = is_strong and asked.is_right(response.memory)
    given = (response.memory, *response.agreeing) if is_strong else response.leads
    if is_strong:
        yield "STRONG is right", is_right
    if asked.trial.answer:
        yield "answerable: STRONG", is_right
        yield "returned", any(map(asked.is_right, given))
    else:
        yield "unanswerable: STRONG", is_strong
    if category in ("near_miss", "plain"):
        yield (
            f"{category.replace('_', ' ')}: STRONG",
            is_right if category == "plain" else is_strong,
        )
    if category in ("task", "unrelated"):
        told = brief.brief(asked.index, asked.found.query.request)
        shown = list(filter(None, (told.memory, *told.leads)))
        if category == "task":
            yield "task: hook right", any(map(asked.is_right, shown))
        else:
            yield "unrelated: MISS", response.verdict is Verdict.MISS
            yield "unrelated: hook speaks", bool(shown)


def report(name: str, asked: list[Asked]) -> None:
    counts = Counter(outcome for each in asked for outcome in outcomes(each))
    cells = (
        f"{column} {hits}/{whole} ({hits / whole:.2f})"
        for column in COLUMNS
        if (whole := (hits := counts[column, True]) + counts[column, False])
    )
    print(f"{name}: {'; '.join(cells)}", flush=True)


def parser(description: str) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description.splitlines()[0])
    made.add_argument("--memo", default=":memory:", help="keep the models' outputs in this file")
    made.add_argument("--multilingual", action="store_true", help="as gate.multilingual = true")
    return made


def opened(settings: Settings, memo: str) -> Index:
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    return Index(Catalog(), models=gate_memo.Memo(settings, memo).models())


def main():
    options = parser(__doc__)
    options.add_argument("sets", nargs="*", metavar="SET", help="default: the held-out sets")
    options.add_argument("--graft", type=Path, help="score Graft's own test, kept in this folder")
    options.add_argument("--crowd", type=int, default=0, help="other memories and episodes to add")
    options.add_argument("--alone", action="store_true", help="one memory in the store at a time")
    options.add_argument("--embedder")
    options.add_argument("--mode", type=Mode, default=Mode.BALANCED)
    options.add_argument("--stakes", type=Stakes, default=Stakes.CHANGE)
    given = options.parse_args()
    chosen = list(map(gate_sets.load, given.sets or (() if given.graft else gate_sets.HELD_OUT)))
    chosen = list(map(gate_sets.alone, chosen)) if given.alone else chosen
    chosen += [gate_sets.graft(given.graft, italian=given.multilingual)] if given.graft else []
    index = opened(Settings(multilingual=given.multilingual, embedder=given.embedder), given.memo)
    for labelled in chosen:
        report(labelled.name, ask(index, labelled, given.mode, given.stakes, given.crowd))


if __name__ == "__main__":
    main()
