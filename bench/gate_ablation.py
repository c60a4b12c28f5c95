"""Says what each signal and each mismatch rule earns, on sets that its weights were not fitted on.

Usage: python -m bench.gate_ablation [FOLDER...] [--memo FILE]
"""

from collections import Counter
from unittest.mock import patch

import numpy as np

from bench import gate, gate_fit, gate_sets
from bench.gate_rules import fit
from firsthand_gate.answers import recall
from firsthand_gate.settings import Settings
from firsthand_gate.text.wording import Wording
from firsthand_gate.verdict import mismatches, objections

PRECISION = 0.93
FOLDS = 4


def cross_validated(examples, names) -> tuple[float, int]:
    """The log loss, and the right STRONGs that can be had at `PRECISION`."""
    sets, scored = list(dict.fromkeys(name for name, _ in examples)), []
    for fold in range(FOLDS):
        unseen = sets[fold::FOLDS]
        rule = fit([choice for name, choice in examples if name not in unseen], names)
        scored += [
            (rule.odds(c.options[0], c.shape), c.right[0]) for n, c in examples if n in unseen
        ]
    odds, right = np.array(sorted(scored, reverse=True)).T
    hits = np.cumsum(right)
    reached = hits[hits / np.arange(1, len(hits) + 1) >= PRECISION]
    return np.logaddexp(0, np.where(right, -odds, odds)).mean(), int(reached.max(initial=0))


def signals(index, sets) -> None:
    examples = gate_fit.support_examples(
        gate_fit.observe(gate_fit.with_rules(index, quick_support=gate_fit.CERTAIN), sets)
    )
    names = list(examples[0][1].options[0])
    print(f"{len(examples)} best candidates. Without each signal: log loss, right at {PRECISION}")
    for left_out in ("nothing", *names):
        loss, right = cross_validated(examples, [each for each in names if each != left_out])
        print(f"  {left_out:16}{loss:8.4f}{right:6}")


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


def main() -> None:
    options = gate.parser(__doc__)
    options.add_argument("folders", nargs="*", metavar="FOLDER")
    given = options.parse_args()
    index = gate.opened(Settings(multilingual=given.multilingual), given.memo)
    sets = list(map(gate_sets.load, (*gate_sets.DEVELOPMENT, *given.folders)))
    signals(index, sets)
    rules(index, sets)


if __name__ == "__main__":
    main()
