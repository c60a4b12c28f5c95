"""Fits a calibration, and scores each set with support weights that were fitted without it.

Usage: python -m bench.gate_fit [FOLDER...] [--multilingual] [--memo FILE] [--plot FILE.svg]

It rewrites the calibration's file. Each FOLDER is a further set to fit on. Every signal and every
verdict comes from the read path that is served.
"""

import json
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from bench import gate, gate_plot, gate_sets
from bench.gate_rules import Choice, fit, shifted
from firsthand_gate.answers import recall
from firsthand_gate.models import calibration, download
from firsthand_gate.models.calibration import Rule
from firsthand_gate.retrieval import lineage
from firsthand_gate.settings import Settings
from firsthand_gate.verdict import pairs

RELEVANCE = ("similarity", "generic", "share", "bm25", "bm25_share", "quoted", "is_rule")
RELEVANCE += ("other_language",)
RERANKED = ("similarity", "generic", "share", "answers", "answers_in_crowd", "similarity_in_crowd")
FROM_MODELS = ("residue", "gap", "answers", "span", "same_report", "entailment", "contradiction")
RELEVANCE_FIT = {"shape_penalty": 5.0}
SUPPORT_FIT = {"shape_penalty": 10.0}
PAIRS_FIT = {"penalty": 1.0}
LINKS = {"agrees": "repeats", "opposes": "contradicts"}
# The share of unrelated queries of our own make that are to fall under the `relevant` threshold.
UNRELATED_MISSED = 0.87
# What a right and a wrong best memory count for, by kind of set. Our own make is the largest and
# has the most near misses, and the translated set is the smallest.
# Among many short facts, a wrong STRONG is the hardest to notice.
WEIGHTS = {
    "own make": (0.7, 0.35),
    "real repositories": (1, 2.1),
    "team": (1, 3),
    "translated": (2, 4),
}
USUAL_WEIGHTS = (1, 1)
# What an example counts for in a store of a single memory.
ALONE_WEIGHT = 0.3
# In log-odds, taken from the support. A verdict from the embedder alone is the less precise.
CAUTION = 0.15
QUICK_CAUTION = 0.3
CERTAIN = Rule({"bias": 9})


def with_rules(index, **rules):
    fitted = index.models.calibration
    changed = replace(fitted, rules={**fitted.rules, **rules})
    return replace(index, models=replace(index.models, calibration=changed))


def observe(index, sets) -> list[gate.Asked]:
    return [each for labelled in sets for each in gate.ask(index, labelled)]


def without_near_misses(labelled):
    """They teach nothing about relevance, since the nearest memory is a fair lead."""
    kept = [each for each in labelled.queries if each.answer or each.category == "unrelated"]
    return replace(labelled, queries=tuple(kept))


def order_examples(asked) -> tuple[list[Choice], list[Choice]]:
    """For relevance, and for reranking."""
    choices, reranked = [], []
    for each in (each for each in asked if not each.found.query.limits):
        fitting = [c for c in each.found.ranked if c.is_embedded and not c.handicap]
        read = [c for c in fitting if "answers" in c.signals]
        for kept, listed in ((choices, fitting), (reranked, read)):
            right = [each.is_right(c.memory) for c in listed]
            if any(right) or (listed and kept is choices and each.trial.category == "unrelated"):
                signals = [c.signals for c in listed]
                kept.append(Choice(signals, right, each.found.query.shape, fold=fold(each)))
    return choices, reranked


def fit_order(asked) -> dict[str, Rule]:
    choices, reranked = order_examples(asked)
    relevance = fit(choices, RELEVANCE, **RELEVANCE_FIT)
    unrelated = [
        max(relevance.odds(option, choice.shape) for option in choice.options)
        for choice in choices
        if not any(choice.right) and choice.fold in gate_sets.OWN_MAKE
    ]
    least = Settings().change.relevant
    by = np.log(least / (1 - least)) - np.quantile(unrelated, UNRELATED_MISSED)
    return {
        "relevance": shifted(relevance, float(by)),
        "reranked": fit(reranked, RERANKED, may_be_none=False),
    }


def near_pairs(asked) -> list[tuple]:
    """Every two near memories of a set, with their signals and the set's link between them."""
    found = {}
    for name, each in {
        e.labelled.name: e for e in asked if not (e.trial.store or e.trial.as_of)
    }.items():
        query = each.found.query
        for stored in each.labelled.memories:
            memory = lineage.readable(query, stored.id)
            if lineage.holds(memory, query.request.at):
                for other, signals in pairs.measured(query, query.models, memory):
                    key = frozenset((memory.id, other.id))
                    found[name, key] = memory, other, signals, each.labelled.pairs.get(key)
    return list(found.values())


def pair_examples(near, wanted) -> list[Choice]:
    return [
        Choice([signals], [link == wanted], weight=1 + (link == wanted), fold=str(at % 4))
        for at, (*_, signals, link) in enumerate(near)
    ]


def fit_pairs(asked) -> dict[str, Rule]:
    def rules(near, suffix=""):
        return {
            name + suffix: fit(pair_examples(near, wanted), list(near[0][2]), **PAIRS_FIT)
            for name, wanted in LINKS.items()
        }

    near, verifier = near_pairs(asked), asked[0].index.models.verifier
    cheap = rules(near, "_unverified")
    verified = [
        (one, other, {**signals, **pairs.inferred(verifier, one, other)}, link)
        for one, other, signals, link in near
        if pairs.is_worth_verifying(max(rule(signals) for rule in cheap.values()), signals)
    ]
    return cheap | rules(verified)


def fold(asked: gate.Asked) -> str:
    """A set that is the only one of its kind is left out a quarter at a time."""
    name = asked.labelled.name
    has_kin = asked.labelled.kind != name
    return name if has_kin else f"{name} {zlib.crc32(asked.trial.id.encode()) % 4}"


def support_examples(asked) -> list[Choice]:
    examples = []
    for each in (each for each in asked if each.found.decision.signals):
        is_right = each.is_right(each.found.best.memory)
        weight = WEIGHTS.get(each.labelled.kind, USUAL_WEIGHTS)[not is_right]
        weight *= ALONE_WEIGHT if len(each.trial.store) == 1 else 1
        signals, shape = each.found.decision.signals, each.found.query.shape
        examples.append(Choice([signals], [is_right], shape, weight, fold(each)))
    return examples


def fit_support(examples, without="") -> dict[str, Rule]:
    choices = [choice for choice in examples if choice.fold != without]
    names = list(choices[0].options[0])
    quick = fit(choices, [each for each in names if each not in FROM_MODELS], **SUPPORT_FIT)
    return {
        "quick_support": shifted(quick, -QUICK_CAUTION),
        "support": shifted(fit(choices, names, **SUPPORT_FIT), -CAUTION),
    }


def observe_support(index, sets):
    """With the models asked about every best candidate, however unlikely."""
    singles = [gate_sets.alone(each) for each in sets if each.name in gate_sets.FITTED_ALONE]
    return observe(with_rules(index, quick_support=CERTAIN), [*sets, *singles])


def decided_again(asked: gate.Asked, rules) -> gate.Asked:
    """Support weights do not change what is found, so the search is not repeated."""
    index, found = with_rules(asked.index, **rules), asked.found
    query = replace(found.query, models=found.query.models and index.models)
    return replace(asked, index=index, found=recall.Search(query, found.ranked, found.relevant))


def plot(path: Path, asked: list[gate.Asked]) -> None:
    def first_by(signal, each):
        best = max(each.found.ranked, key=lambda c: c.signals.get(signal, 0), default=None)
        return (best.signals.get(signal, 0), each.is_right(best.memory)) if best else (0, False)

    answerable = sum(bool(each.trial.answer) for each in asked)
    served = [
        (e.found.decision.support, e.is_right(e.found.best.memory)) for e in asked if e.found.best
    ]
    curves = {
        "Gate": served,
        "Cosine threshold": [first_by("similarity", each) for each in asked],
        "Share of rare words": [first_by("share", each) for each in asked],
    }
    marks = {"change": Settings().change.strong, "research": Settings().research.strong}
    path.write_text(gate_plot.of_scores(curves, marks, answerable))


def main() -> None:
    options = gate.parser(__doc__)
    options.add_argument("folders", nargs="*", metavar="FOLDER")
    options.add_argument("--plot", type=Path)
    given = options.parse_args()
    settings = Settings(multilingual=given.multilingual)
    index = gate.opened(settings, given.memo)
    names = gate_sets.FOR_MULTILINGUAL if given.multilingual else gate_sets.DEVELOPMENT
    sets = list(map(gate_sets.load, (*names, *given.folders)))

    asked = observe(index, list(map(without_near_misses, sets)))
    rules = fit_order(asked) | fit_pairs([e for e in asked if e.labelled.name in names])
    asked = observe_support(with_rules(index, **rules), sets)
    examples = support_examples(asked)
    rules |= fit_support(examples)
    document = {
        "models": list(map(download.pinned, settings.model_names.in_order)),
        "fitted_on": [each.name for each in sets],
        "rules": {name: rule.weights for name, rule in rules.items()},
    }
    name = "multilingual" if given.multilingual else calibration.DEFAULT
    (calibration.FOLDER / f"{name}.json").write_text(json.dumps(document, indent=1) + "\n")

    whole = [each for each in asked if any(each.labelled is labelled for labelled in sets)]
    others = {name: fit_support(examples, without=name) for name in set(map(fold, whole))}
    scored = [decided_again(each, others[fold(each)]) for each in whole]
    for name in dict.fromkeys(each.labelled.kind for each in scored):
        gate.report(name, [each for each in scored if each.labelled.kind == name])
    if given.plot:
        plot(given.plot, scored)


if __name__ == "__main__":
    main()
