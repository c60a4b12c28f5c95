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
        -3.93, {"margin": 6.65, "lead": 5.2, "share": 2.42, "exact": 4.02, "residue": 9.37}
    ),
    same_case=Rule(
        2.6,
        {
            "margin": 2.11,
            "most_words": 4.04,
            "residue": 6.62,
            "entailment": 0.56,
            "contradiction": -0.44,
            "echo": -8.75,
            "other_error": -2.74,
            "new_error": -1.58,
            "is_fix": -1.05,
        },
    ),
)
# For `simple`, and where no verifier is configured.
UNVERIFIED = Decision(
    stands_out=Rule(-2.2, {"margin": 8.24, "lead": 3.39, "share": 1.44, "exact": 3.88}),
    same_case=Rule(
        1.17,
        {"margin": 2.35, "most_words": 5.26, "echo": -7.75, "other_error": -2.03, "is_fix": -0.03},
    ),
)
