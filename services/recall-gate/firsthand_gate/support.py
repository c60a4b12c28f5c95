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
        -4.13, {"margin": 4.35, "lead": 7.53, "share": 3.23, "exact": 3.39, "residue": 8.51}
    ),
    same_case=Rule(
        2.36,
        {
            "margin": 2.51,
            "most_words": 4.47,
            "residue": 5.0,
            "entailment": 0.45,
            "contradiction": -0.34,
            "echo": -11.02,
            "other_error": -1.44,
            "is_fix": -1.41,
        },
    ),
)
UNVERIFIED = Decision(
    stands_out=Rule(-2.07, {"margin": 6.66, "lead": 3.46, "share": 2.19, "exact": 3.42}),
    same_case=Rule(2.36, {"most_words": 5.96, "echo": -9.2, "other_error": -1.37, "is_fix": -0.9}),
)
