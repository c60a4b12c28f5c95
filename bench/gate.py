"""Scores the gate by category, beside BM25 alone and a cosine threshold.

Usage: python -m bench.gate [SET...] [--graft FOLDER] [--crowd 3000] [--embedder NAME]

It prints what `firsthand eval bench/data/gate/SET` prints, and can put a crowd around a set.
"""

import argparse
import logging
from pathlib import Path

import structlog

from bench import gate_sets
from firsthand.messages.recall import Mode, Stakes
from firsthand_gate import settings
from firsthand_gate.answers import evaluation
from firsthand_gate.models import sentence_transformers
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.index import Index
from firsthand_gateway.commands.evaluate import table


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", metavar="SET", help="default: web and the held-out set")
    parser.add_argument("--graft", type=Path, help="score Graft's own test, kept in this folder")
    parser.add_argument("--italian", action="store_true", help="with Graft's Italian queries")
    parser.add_argument("--crowd", type=int, default=0, help="other memories and episodes to add")
    parser.add_argument("--alone", action="store_true", help="one memory in the store at a time")
    parser.add_argument("--embedder", default=settings.EMBEDDER)
    parser.add_argument("--mode", type=Mode, default=Mode.BALANCED)
    parser.add_argument("--stakes", type=Stakes, default=Stakes.CHANGE)
    given = parser.parse_args()
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    names = given.sets or (() if given.graft else ("web", *gate_sets.HELD_OUT))
    chosen = list(map(gate_sets.load, names))
    chosen = list(map(gate_sets.alone, chosen)) if given.alone else chosen
    chosen += [gate_sets.graft(given.graft, italian=given.italian)] if given.graft else []
    index = Index(
        Catalog(), models=sentence_transformers.load(settings.Settings(embedder=given.embedder))
    )
    for labelled in chosen:
        pose = labelled.pose(index, given.mode, given.stakes)
        if given.crowd:
            gate_sets.add_crowd(pose, labelled, given.crowd)
        *_, outcome = evaluation.evaluate(labelled.queries, pose)
        role = "fitted on" if labelled.name in gate_sets.FITTED else "not fitted on"
        print(f"== {labelled.name} ({role})", *table(outcome.scores), sep="\n", flush=True)


if __name__ == "__main__":
    main()
