"""A question's text, weighed against the part of the store that its reader may see."""

import re
from collections.abc import Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

from firsthand_gate.models.protocols import Vector
from firsthand_gate.models.sentence_transformers import Models, Verifier
from firsthand_gate.models.vocabulary import Vocabulary
from firsthand_gate.replica import recent
from firsthand_gate.replica.index import Index
from firsthand_gate.replica.vectors import Mask
from firsthand_gate.retrieval.request import Request
from firsthand_gate.text import terms
from firsthand_gate.text.wording import Wording

# Of a longer query the models read the two ends: a traceback says what happened at its end.
READ_CHARACTERS = 700
# The commonest word of the language keeps this share of the weight that the store gives it.
COMMON_WORD_WEIGHT = 0.3
MOST_DISTINCTIVE_ROWS = 2
BARE_QUERY_WORDS = 3
# Two humps, or a short model number: RabbitMQ, useEffect, ESP32.
PRODUCT_LIKE = re.compile(r"[A-Za-z][a-z]+(?!Error|Exception)[A-Z]+[a-z]*|[A-Za-z]+\d{1,2}\w{0,2}")

_BESIDE = ThreadPoolExecutor(1, thread_name_prefix="embed")


@dataclass(frozen=True)
class Query:
    index: Index
    request: Request
    wording: Wording
    readable: Mask
    """One flag for each row that the catalog had when the query began."""
    models: Models | None
    """None when only words can be compared."""
    caveats: tuple[str, ...]
    careful_vector: Future[list[Vector]] | None
    """Made on another thread, since it takes longer than the whole search."""

    @property
    def gist(self) -> str:
        return _gist(self.wording.text)

    @property
    def verifier(self) -> Verifier | None:
        return self.models.verifier if self.models and self.request.effort.is_careful else None

    @cached_property
    def vector(self) -> Vector | None:
        return self.models.quick.embed([self.gist])[0] if self.models else None

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self.models.quick.vocabulary if self.models else Vocabulary({})

    @cached_property
    def weights(self) -> Mapping[str, float]:
        return {term: self.weight(term) for term in sorted(self.wording.terms)}

    def weight(self, term: str) -> float:
        """Near 1 for a term that is rare both in the store and in the language."""
        with self.index.catalog.lock:
            in_store = self.index.catalog.lexicon.specificity(term, self.readable)
        in_language = self.vocabulary.rarity(term)
        return in_store * (COMMON_WORD_WEIGHT + (1 - COMMON_WORD_WEIGHT) * in_language)

    def evidence(self, found: Collection[str]) -> float:
        """The weight of the query's terms that are among these."""
        return sum(weight for term, weight in self.weights.items() if term in found)

    def share(self, found: Collection[str]) -> float:
        return self.evidence(found) / (sum(self.weights.values()) or 1)

    @cached_property
    def episodes(self) -> Mask:
        with self.index.catalog.lock:
            return self.readable & self.index.catalog.episodes()[: len(self.readable)]

    @cached_property
    def memories(self) -> Mask:
        return self.readable & ~self.episodes

    def rows_with(self, word: str, among: Mask) -> list[int]:
        with self.index.catalog.lock:
            rows: list[int] = self.index.catalog.lexicon.rows(terms.stem(word), among).tolist()
        return rows

    @cached_property
    def distinctive(self) -> list[str]:
        """Its identifiers that point at one problem: few memories hold them."""
        words = list(filter(terms.token_terms, self.wording.tokens))
        return [
            name
            for name in self.wording.identifiers
            # A product's name is spelt like a class's, and says only what the topic is.
            if not PRODUCT_LIKE.fullmatch(name)
            or len(words) <= BARE_QUERY_WORDS
            or f"{name}:" in self.wording.text
            if len(self.rows_with(name, self.memories)) <= MOST_DISTINCTIVE_ROWS
        ]


def prepare(index: Index, request: Request) -> Query:
    with index.catalog.lock:
        readable = index.catalog.readable(request.view.audiences)
    models, caveats = index.models, []
    if models is None:
        caveats.append(f"matched by words alone, so at most WEAK: {index.why_no_models}")
    elif not models.quick.reads(request.text):
        models = None
        caveats.append(
            "matched by words alone, so at most WEAK: the embedder reads only English; "
            "set gate.embedder to a multilingual one"
        )
    elif waiting := recent.embed(index, models, readable):
        caveats.append(f"{waiting:,} passages are not embedded yet, and match by words alone")
    if models and len(request.text) > READ_CHARACTERS:
        caveats.append("the middle of this long query was matched by words alone")
    wording = Wording(_with_names(request))
    careful = None
    if models and request.effort.is_careful and models.careful is not models.quick:
        careful = _BESIDE.submit(models.careful.embed, [_gist(wording.text)])
    return Query(index, request, wording, readable, models, (*caveats, *request.caveats), careful)


def _gist(text: str) -> str:
    half = READ_CHARACTERS // 2
    return text if len(text) <= READ_CHARACTERS else f"{text[:half]} … {text[-half:]}"


def _with_names(request: Request) -> str:
    """An alias means nothing to a model, so the entity's usual name goes with it."""
    said = request.text.casefold()
    names = [entity.name for entity in request.view.entities if entity.name.casefold() not in said]
    return f"{request.text} ({', '.join(names)})" if names else request.text
