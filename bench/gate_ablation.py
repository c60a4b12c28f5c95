"""Says what each signal and each mismatch rule earns, on sets that its weights were not fitted on.

Usage: python -m bench.gate_ablation [FOLDER...] [--memo FILE] [--only PART]
"""

from collections import Counter
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from bench import gate, gate_fit, gate_sets
from bench.gate_rules import fit
from firsthand_gate.answers import recall
from firsthand_gate.settings import Settings
from firsthand_gate.text.shapes import Shape
from firsthand_gate.text.wording import Wording
from firsthand_gate.verdict import mismatches, objections

FOLDS = 4


def scored(examples, names, options) -> np.ndarray:
    """The mean log loss, and how often a right option is first, with each set left out in turn."""
    folds, loss, firsts = list(dict.fromkeys(each.fold for each in examples)), 0.0, 0
    for at in range(FOLDS):
        unseen = folds[at::FOLDS]
        rule = fit([each for each in examples if each.fold not in unseen], names, **options)
        for each in (each for each in examples if each.fold in unseen):
            odds = np.array([rule.odds(option, each.shape) for option in each.options])
            loss += np.logaddexp.reduce([0, *odds]) - odds @ each.right / max(sum(each.right), 1)
            firsts += each.right[odds.argmax()]
    return np.array([loss / len(examples), firsts])


def signals(title, examples, names, options) -> None:
    loss, firsts = whole = scored(examples, names, options)
    print(f"{title}: {len(examples)} examples, log loss {loss:.4f}, {firsts:.0f} right first.")
    without = {n: scored(examples, [e for e in names if e != n], options) for n in names}
    if "shape_penalty" in options:
        without["(shapes)"] = scored(examples, names, {})
        plain = [replace(e, shape=Shape.REPORT) if e.shape is Shape.TASK else e for e in examples]
        without["(the task words)"] = scored(plain, names, options)
    for name in sorted(without, key=lambda name: -without[name][0]):
        rise, gain = without[name] - whole
        print(f"  without {name:18}{rise / loss:+8.1%}{gain:+6.0f}", flush=True)


def support(index, sets) -> None:
    certain = gate_fit.with_rules(index, quick_support=gate_fit.CERTAIN)
    examples = gate_fit.support_examples(gate_fit.observe(certain, sets))
    signals("Support", examples, list(examples[0].options[0]), gate_fit.SUPPORT_FIT)


def relevance(index, sets) -> None:
    examples, _ = gate_fit.order_examples(gate_fit.observe(index, sets))
    signals("Relevance", examples, gate_fit.RELEVANCE, gate_fit.RELEVANCE_FIT)


def pairs(index, sets) -> None:
    ours = [each for each in sets if each.name in gate_sets.DEVELOPMENT]
    plain = [[q for q in each.queries if not (q.store or q.as_of)][:1] for each in ours]
    one_query = [replace(each, queries=q) for each, q in zip(ours, plain, strict=True)]
    near = gate_fit.near_pairs(gate_fit.observe(index, one_query))
    for name, wanted in gate_fit.LINKS.items():
        examples = gate_fit.pair_examples(near, wanted)
        signals(f"One memory {name}", examples, list(near[0][2]), gate_fit.PAIRS_FIT)


def rules(index, sets) -> None:
    """Asks with every rule off, and sees which of the STRONGs each would have stopped."""
    counts, table = Counter(), dict(mismatches.RULES)
    with patch.object(objections, "differences", lambda *_: []):
        asked = [
            each for each in gate_fit.observe(index, sets) if recall.verdict(each.found).memory
        ]
    for each in asked:
        query, best = each.found.query, each.found.best
        stored = Wording(best.passage.text)
        fired = {name for name, rule in table.items() if list(rule(query.message, stored))}
        fired |= {
            name for name, rule in objections.RULES.items() if list(rule(query, best, stored))
        }
        for name in fired:
            counts[name, each.labelled.name in gate_sets.OWN_MAKE, each.is_right(best.memory)] += 1
    print("Wrong and right STRONGs that each rule stops: on our own make, and on the other sets")
    for name in (*table, *objections.RULES):
        cells = (counts[name, own, right] for own in (True, False) for right in (False, True))
        print(f"  {name:26}{''.join(f'{cell:5}' for cell in cells)}")


PARTS = {each.__name__: each for each in (support, relevance, pairs, rules)}


def main() -> None:
    options = gate.parser(__doc__)
    options.add_argument("folders", nargs="*", metavar="FOLDER")
    options.add_argument("--only", choices=PARTS)
    given = options.parse_args()
    index = gate.opened(Settings(multilingual=given.multilingual), given.memo)
    sets = list(map(gate_sets.load, (*gate_sets.DEVELOPMENT, *given.folders)))
    for name in [given.only] if given.only else PARTS:
        PARTS[name](index, sets)


if __name__ == "__main__":
    main()
