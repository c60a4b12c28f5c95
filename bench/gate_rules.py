"""Fits the gate's logistic rules. A weight for one shape of query is held near zero."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from firsthand_gate.models.calibration import Rule
from firsthand_gate.text.shapes import Shape

PENALTY = 2.0


@dataclass(frozen=True)
class Choice:
    """Some options, of which one is right or none is. With one option it is a yes or a no."""

    options: list[dict[str, float]]
    right: list[bool]
    shape: str = ""
    weight: float = 1.0
    fold: str = ""
    """Examples that are left out together."""


def fit(choices, names, *, shape_penalty=None, may_be_none=True, penalty=PENALTY) -> Rule:
    """A conditional logit, in which "none of them" scores zero."""
    names = ["bias", *names]
    rows = [(at, option, choice) for at, choice in enumerate(choices) for option in choice.options]
    values = np.array([[{**option, "bias": 1}.get(n, 0) for n in names] for _, option, _ in rows])
    mean, spread = values.mean(axis=0), values.std(axis=0)
    mean[0], spread[spread == 0] = 0, 1
    shapes = ["", *(Shape if shape_penalty else ())]
    masks = [np.array([shape in ("", choice.shape) for *_, choice in rows]) for shape in shapes]
    design = np.hstack([(values - mean) / spread * mask[:, None] for mask in masks])
    penalties = np.repeat([penalty, *[shape_penalty] * (len(shapes) - 1)], len(names))
    penalties[:: len(names)] = PENALTY
    penalties[0] = 0.01
    group, weights = np.array([at for at, *_ in rows]), np.array([c.weight for c in choices])
    wanted = np.array([y / (sum(c.right) or 1) * c.weight for c in choices for y in c.right])

    def loss(fitted):
        scores = design @ fitted
        odds = np.exp(np.minimum(scores, 60))
        totals = np.bincount(group, odds) + (1 if may_be_none else 1e-30)
        value = weights @ np.log(totals) - wanted @ scores + penalties @ fitted**2 / 2
        return value, design.T @ (odds * (weights / totals)[group] - wanted) + penalties * fitted

    fitted = minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
    table = {}
    for shape, scaled in zip(shapes, fitted.reshape(len(shapes), -1) / spread, strict=True):
        scaled[0] -= scaled @ mean
        table |= {f"{shape}:{n}".lstrip(":"): w for n, w in zip(names, scaled, strict=True)}
    return Rule({name: round(float(w), 3) for name, w in table.items() if abs(w) >= 0.001})


def shifted(rule: Rule, by: float) -> Rule:
    return Rule({**rule.weights, "bias": round(rule.weights.get("bias", 0) + by, 3)})
