"""Adds the signals up, and orders the passages."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from firsthand.errors import BadInput, quoted
from firsthand_indexer.analysis.facts import CALLABLE_KINDS, CLASS_KINDS, MEMBER_KINDS
from firsthand_indexer.domains.search.index import Index
from firsthand_indexer.domains.search.postings import Numbers, Scores, best
from firsthand_indexer.domains.search.query import Query
from firsthand_indexer.domains.search.signals import Signals
from firsthand_indexer.navigation.roles import Role

# Fitted to put the changed file and function first, on 169 issues of four Python and two Java
# projects and on commit subjects of Flask, Scrapy, Gin, chi and Hono (docs/benchmarks.md). Few of
# those are a bare name, trace, message or route, so `whole_name`, `quoted`, `exact`, `frame` and
# `linked` are choices.
OF_A_PASSAGE = {
    "text": 2.0,
    "title": 0.7,
    "name": 1.0,
    "whole_name": 3.0,
    "phrase": 1.3,
    "quoted": 4.0,
    "exact": 6.0,
    "named": 0.7,
    "frame": 0.6,
    "linked": 2.0,
    "tested": 0.4,
    "called": 1.1,
}
OF_ITS_FILE = {
    "file_text": 1.2,
    "file_title": 1.7,
    "file_named": 1.0,
    "file_mentioned": 1.3,
    "path": 0.7,
    "path_in_title": 1.0,
    "path_of_tests": 1.2,
    "commits": 1.4,
}
WHATEVER_THE_QUERY = {"activity": 0.4, "file_size": 1.0, "function": 0.7}
WEIGHTS = OF_A_PASSAGE | OF_ITS_FILE | WHATEVER_THE_QUERY

# The rest are choices. Prose matches a query's words more easily than code does.
ROLE_FACTORS = {Role.TEST: 0.6, Role.DOCS: 0.5, Role.EXAMPLE: 0.6, Role.CONFIG: 0.7}
LAST = (Role.TEST, Role.VENDORED, Role.GENERATED)
# Each further result from one file counts for this much less, so that a page shows several files.
REPEAT_FACTOR = 0.85
# It falls no further after this many, or a large file's other matches would be on no page.
MOST_REPEATS = 4
# A passage that scores less than this share of the best is no result.
WEAKEST_SHARE = 0.35
MOST_RESULTS = 10_000
# In a longer query, "test" is no request for tests.
LONGEST_REQUEST = 80
ASKS_FOR = {
    Role.TEST: re.compile(r"^(unit |the )?(tests?|specs?)\b|\b(tests?|specs?)( of | for |$)", re.I),
    Role.DOCS: re.compile(r"\b(docs?|documentation|readme|changelog)\b", re.I),
    Role.CONFIG: re.compile(r"\b(config(uration)?|settings?)\b", re.I),
    Role.VENDORED: re.compile(r"\bvendored\b", re.I),
}
KINDS = {
    **{kind: {kind} for kind in sorted(CLASS_KINDS | MEMBER_KINDS | {"constant", "module"})},
    "function": CALLABLE_KINDS,
    "class": CLASS_KINDS,
    "type": CLASS_KINDS | {"type"},
    "variable": {"variable", "constant"},
}
del KINDS["attribute"]  # It is part of its class's passage.


class Ranking(NamedTuple):
    passages: Numbers
    scores: Scores


def wanted(index: Index, paths: Collection[str] | None, kind: str) -> NDArray[np.bool_]:
    """Which passages pass the filters."""
    files = np.array([paths is None or file.path in paths for file in index.files], bool)
    spelt = kind.strip().lower()
    spellings = (spelt, spelt.removesuffix("s"), f"{spelt}s")
    if role := next((each for each in Role if each in spellings), None):
        files &= index.roles == role
    passages: NDArray[np.bool_] = files[index.file_of]
    if role or not spelt:
        return passages
    if not (kinds := next(filter(None, map(KINDS.get, spellings)), None)):
        raise BadInput(f"`kind` is {quoted(kind)}.", f"Use: {', '.join([*Role, *KINDS])}.")
    passages &= np.isin(index.kinds, list(kinds))
    return passages


def rank(index: Index, query: Query, signals: Signals, among: NDArray[np.bool_]) -> Ranking:
    values = {name: weight * getattr(signals, name) for name, weight in WEIGHTS.items()}
    own = sum((values[name] for name in OF_A_PASSAGE), np.zeros(index.size))
    # A file that only its path or its history speaks for is shown by its first passage.
    firsts = np.diff(index.file_of, prepend=-1) > 0
    by_file = values["file_mentioned"] + values["path"] + values["commits"] > 0
    scores = sum(values.values(), np.zeros(index.size)) * (among & ((own > 0) | firsts & by_file))
    is_short = len(query.text) <= LONGEST_REQUEST
    asked = [role for role, words in ASKS_FOR.items() if is_short and words.search(query.text)]
    factors = [1 if f.role in asked else ROLE_FACTORS.get(f.role, 1) for f in index.files]
    scores *= np.array(factors, float)[index.file_of]
    strong = scores >= WEAKEST_SHARE * scores.max(initial=0)
    passages = best(scores * strong, MOST_RESULTS)
    files = index.file_of[passages]
    exact = values["exact"][passages] > 0
    repeats = np.where(exact, 0, _earlier_equals(files).clip(max=MOST_REPEATS))
    scores = scores[passages] * REPEAT_FACTOR**repeats
    last = np.isin(index.roles[files], [each for each in LAST if each not in asked]) & ~exact
    order = np.lexsort((-scores, last))
    order = order[scores[order] >= WEAKEST_SHARE * scores.max(initial=0)]
    return Ranking(passages[order], scores[order] / scores.max(initial=1e-9))


def _earlier_equals(values: Numbers) -> Numbers:
    """For each value, how often it has come before."""
    order = values.argsort(kind="stable")
    counts = np.empty_like(values)
    counts[order] = np.arange(len(values)) - values[order].searchsorted(values[order])
    return counts
