"""Fits the weights in firsthand_gate/support.py, and scores each set with the others' weights.

Usage: python -m bench.gate_fit [--plot FILE.svg]
"""

import argparse
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import structlog
from sklearn.linear_model import LogisticRegression

from bench import gate_plot, gate_sets
from bench.gate_plot import Point
from bench.gate_sets import LabelledSet
from firsthand.messages.recall import Mode, TrialQuery
from firsthand_gate.answers import recall
from firsthand_gate.models import sentence_transformers
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.index import Index
from firsthand_gate.settings import Settings
from firsthand_gate.verdict import features as signals
from firsthand_gate.verdict import verify, weights
from firsthand_gate.verdict.weights import Decision, Rule

# Above this relevance a wrong candidate is on the query's topic: `same_case` has to refuse it.
ON_TOPIC = 0.5
BASELINES = ("Cosine threshold", "Share of rare words")
# The precision of the first few answers is noise.
FIRST_PLOTTED, PLOT_STEP = 20, 3


@dataclass(frozen=True)
class Observation:
    set_name: str
    trial: TrialQuery
    baselines: dict[str, tuple[float, bool]]
    """Each baseline's score for its own first choice, and whether that is right."""
    signals: signals.Signals | None
    """None where no STRONG could be given, whatever the weights."""
    is_right: bool = False
    is_on_topic: bool = False

    @property
    def is_near_miss(self) -> bool:
        return self.trial.category == "near_miss" and self.is_on_topic

    def support(self, decision: Decision) -> float:
        measured = self.signals
        return decision.stands_out(measured) * decision.same_case(measured) if measured else 0.0


def observe(index: Index, labelled: LabelledSet, mode: Mode) -> Iterator[Observation]:
    pose = labelled.pose(index, mode)
    for trial in labelled.queries:
        found = recall.search(*pose(trial))
        query, best = found.query, found.best
        choices = [
            [(each.similarity, each.memory.id == trial.answer) for each in found.ranked],
            [(each.share, each.memory.id == trial.answer) for each in found.ranked],
        ]
        firsts = (max(each, key=lambda choice: choice[0], default=(0.0, False)) for each in choices)
        baselines = dict(zip(BASELINES, firsts, strict=True))
        if best is None or verify.objections(query, best) or trial.category == "contradiction":
            yield Observation(labelled.name, trial, baselines, None)
            continue
        measured = signals.from_words(query, best, found.rivals)
        if query.verifier:
            measured["residue"] = signals.residue(query, best)
            measured |= signals.inference(query, query.verifier, best)
        is_right = best.memory.id == trial.answer
        yield Observation(
            labelled.name, trial, baselines, measured, is_right, best.relevance > ON_TOPIC
        )


def fit(like: Decision, observations: Sequence[Observation]) -> Decision:
    return Decision(
        _fit(like.stands_out, [each for each in observations if not each.is_near_miss]),
        _fit(
            like.same_case,
            [e for e in observations if e.is_near_miss or (e.is_right and e.is_on_topic)],
        ),
    )


def left_out(like: Decision, observations: Sequence[Observation]) -> list[float]:
    """Each observation's support, by weights that were fitted without its set."""
    decisions = {
        name: fit(like, [e for e in observations if e.set_name in set(gate_sets.FITTED) - {name}])
        for name in {each.set_name for each in observations}
    }
    return [each.support(decisions[each.set_name]) for each in observations]


def _fit(like: Rule, observations: Sequence[Observation]) -> Rule:
    usable = [(each.signals, each.is_right) for each in observations if each.signals]
    values = np.array([[measured[name] for name in like.weights] for measured, _ in usable])
    spread = values.std(axis=0)
    model = LogisticRegression(max_iter=1000).fit(values / spread, [right for _, right in usable])
    weights = (round(float(weight), 2) for weight in model.coef_[0] / spread)
    return Rule(round(float(model.intercept_[0]), 2), dict(zip(like.weights, weights, strict=True)))


def tally(observations: Sequence[Observation], supports: Sequence[float], least: float) -> Point:
    """Coverage and precision of the answers with more support than `least`."""
    given = [e.is_right for e, value in zip(observations, supports, strict=True) if value > least]
    answerable = sum(bool(each.trial.answer) for each in observations)
    return sum(given) / answerable, sum(given) / len(given) if given else 1.0


def curve(observations: Sequence[Observation], scores: Sequence[float]) -> list[Point]:
    steps = sorted({score for score in scores if score > 0}, reverse=True)
    return [tally(observations, scores, least) for least in steps[FIRST_PLOTTED::PLOT_STEP]]


def plot(path: Path, observations: Sequence[Observation], supports: Sequence[float]) -> None:
    curves = {"Gate": curve(observations, supports)}
    for title in BASELINES:
        scores, rights = zip(*(each.baselines[title] for each in observations), strict=True)
        theirs = [replace(e, is_right=r) for e, r in zip(observations, rights, strict=True)]
        curves[title] = curve(theirs, scores)
    settings = Settings()
    marks = {
        "change": tally(observations, supports, settings.change.strong),
        "research": tally(observations, supports, settings.research.strong),
    }
    path.write_text(gate_plot.svg(curves, marks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--plot", type=Path)
    given, settings = parser.parse_args(), Settings()
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    index = Index(Catalog(), models=sentence_transformers.load(settings))
    sets = list(map(gate_sets.load, (*gate_sets.FITTED, *gate_sets.HELD_OUT)))
    for mode, like in ((Mode.BALANCED, weights.VERIFIED), (Mode.SIMPLE, weights.UNVERIFIED)):
        observations = [each for labelled in sets for each in observe(index, labelled, mode)]
        # Only the default mode is also fitted on stores of one memory.
        singles = map(gate_sets.alone, sets) if mode is Mode.BALANCED else ()
        both = observations + [e for labelled in singles for e in observe(index, labelled, mode)]
        print(mode, fit(like, [each for each in both if each.set_name in gate_sets.FITTED]))
        supports = left_out(like, both)[: len(observations)]
        for names in (*([each.name] for each in sets), [each.name for each in sets]):
            pairs = zip(observations, supports, strict=True)
            own, values = zip(*(pair for pair in pairs if pair[0].set_name in names), strict=True)
            coverage, precision = tally(own, values, settings.change.strong)
            print(f"  precision {precision:.3f}  coverage {coverage:.3f}  {', '.join(names)}")
        if given.plot and mode is Mode.BALANCED:
            plot(given.plot, observations, supports)


if __name__ == "__main__":
    main()
