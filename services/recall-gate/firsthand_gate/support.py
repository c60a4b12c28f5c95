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
        -3.97, {"margin": 5.14, "lead": 6.4, "share": 2.91, "exact": 3.52, "residue": 8.09}
    ),
    same_case=Rule(
        1.73,
        {
            "margin": 1.92,
            "most_words": 5.82,
            "residue": 7.58,
            "entailment": 0.36,
            "contradiction": -0.35,
            "echo": -10.24,
            "other_error": -2.65,
            "new_error": -1.35,
            "is_fix": -1.19,
        },
    ),
)
# For `simple`, and where no verifier is configured.
UNVERIFIED = Decision(
    stands_out=Rule(-2.31, {"margin": 7.82, "lead": 2.89, "share": 1.91, "exact": 3.75}),
    same_case=Rule(
        1.63,
        {"margin": 1.81, "most_words": 5.12, "echo": -9.59, "other_error": -1.86, "is_fix": -0.59},
    ),
)
