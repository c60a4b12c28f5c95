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
        -3.94, {"margin": 6.81, "lead": 5.12, "share": 2.74, "exact": 4.03, "residue": 9.08}
    ),
    same_case=Rule(
        2.64,
        {
            "margin": 2.16,
            "most_words": 5.09,
            "residue": 6.38,
            "entailment": 0.56,
            "contradiction": -0.43,
            "echo": -8.86,
            "other_error": -2.78,
            "new_error": -1.52,
            "is_fix": -1.06,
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
