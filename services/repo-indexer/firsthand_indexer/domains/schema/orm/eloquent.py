"""Eloquent's models. They name a table and say nothing of its columns."""

import re
from collections.abc import Iterator

from firsthand_indexer.analysis.outline.terms import text_of
from firsthand_indexer.domains.schema import changes

from .models import Classes, Model, created, snake_case

NAME = "Eloquent"
SIGNS = rb"Illuminate\\(?:Database\\Eloquent|Foundation\\Auth\\User)|namespace App\\Models"

_PIVOTS = frozenset({"Pivot", "MorphPivot"})
_BASES = _PIVOTS | {"Model", "Eloquent", "Authenticatable"}

# English plurals, as Laravel forms them; the first rule that matches applies.
_PLURALS = (
    (
        r"(^|_)(audio|data|education|equipment|feedback|hardware|information|knowledge|media"
        r"|metadata|money|news|series|software|species|staff|traffic)$",
        r"\g<0>",
    ),
    (r"person$", "people"),
    (r"child$", "children"),
    (r"(?<!hu)man$", "men"),
    (r"quiz$", "quizzes"),
    (r"criterion$", "criteria"),
    (r"(ind|vert)ex$|(matr)ix$", r"\1\2ices"),
    (r"(dat|medi)um$", r"\1a"),
    (r"sis$", "ses"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"(kni|wi|li)fe$|(l|lea)f$", r"\1\2ves"),
    (r"(ss|us|alias|x|ch|sh|hero|potato|tomato)$", r"\1es"),
    (r"s?$", "s"),
)


def read(classes: Classes) -> Iterator[Model | changes.Change]:
    for declared in classes:
        if not declared.path.endswith(".php") or "abstract" in declared.term.keywords:
            continue
        bases = classes.base_names(declared)
        if not bases & _BASES:
            continue
        stated = (text_of(each.value("$table")) for each in classes.lineage(declared))
        # A pivot's table is named by the relation that uses it.
        implied = "" if bases & _PIVOTS else plural(snake_case(declared.term.name))
        if table := next(filter(None, stated), implied):
            yield declared.model(table, NAME)
            yield created(table, declared.evidence)


def plural(word: str) -> str:
    pattern, ending = next(rule for rule in _PLURALS if re.search(rule[0], word))
    return re.sub(pattern, ending, word, count=1)
