"""The decision: two small logistic rules, which must both be sure.

`python -m bench.gate_fit` fits the weights and prints these tables.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    bias: float
    weights: Mapping[str, float]

    def __call__(self, signals: Mapping[str, float]) -> float:
        total = self.bias + sum(weight * signals[name] for name, weight in self.weights.items())
        return 1 / (1 + math.exp(-total))


@dataclass(frozen=True)
class Decision:
    stands_out: Rule
    """Of all that is stored, is this the memory that the query points at?"""
    same_case: Rule
    """Or does the query describe a neighbouring problem?"""


VERIFIED = Decision(
    stands_out=Rule(
        -3.99, {"margin": 4.76, "lead": 7.57, "share": 2.77, "exact": 2.43, "residue": 7.53}
    ),
    same_case=Rule(
        2.65,
        {
            "residue": 4.03,
            "most_words": 5.28,
            "entailment": 0.42,
            "contradiction": -0.37,
            "echo": -8.56,
            "is_fix": -1.35,
        },
    ),
)
UNVERIFIED = Decision(
    stands_out=Rule(-2.34, {"margin": 7.34, "lead": 3.06, "share": 2.3, "exact": 2.7}),
    same_case=Rule(2.0, {"most_words": 5.8, "echo": -8.2, "is_fix": -0.8}),
)
