"""A request's text, weighed against the part of the store that its reader may see."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from firsthand_gate.models.protocols import Models, Vector
from firsthand_gate.replica.retriever import EPISODES, Passage, Retriever
from firsthand_gate.retrieval.request import Request
from firsthand_gate.text import languages, rarity, shapes, terms
from firsthand_gate.text.shapes import Shape
from firsthand_gate.text.wording import Wording

# Of a longer query the models read the two ends: a log says what happened at its end.
READ_CHARACTERS = 700
# The commonest word of the language keeps this share of the weight that the store gives it.
COMMON_WORD_WEIGHT = 0.3
# So does a word that only the frames of a stack trace have: many errors pass through one file.
FRAME_WORD_WEIGHT = 0.3
MOST_DISTINCTIVE_PASSAGES = 2
# Two humps, or a short model number: RabbitMQ, useEffect, ESP32.
PRODUCT_LIKE = re.compile(r"[A-Za-z][a-z]+(?!Error|Exception)[A-Z]+[a-z]*|[A-Za-z]+\d{1,2}\w{0,2}")


@dataclass(frozen=True)
class Query:
    request: Request
    store: Retriever
    models: Models | None
    """None when only words can be compared."""
    limits: tuple[str, ...] = ()
    """Why no answer to it can be STRONG."""
    _weights: dict[str, float] = field(default_factory=dict)

    @cached_property
    def wording(self) -> Wording:
        """An alias means nothing to a model, so the entity's usual name goes with it."""
        text, entities = self.request.text, self.request.view.entities
        names = [each.name for each in entities if each.name.casefold() not in text.casefold()]
        return Wording(f"{text} ({', '.join(names)})" if names else text)

    @cached_property
    def shape(self) -> Shape:
        return shapes.of(self.request.text)

    @cached_property
    def language(self) -> str:
        """Empty for English."""
        return languages.other_than_english(self.request.text)

    @cached_property
    def message(self) -> Wording:
        """Of a pasted error, what it says without its frames. Otherwise the whole query."""
        is_error = self.shape is Shape.ERROR
        return Wording(shapes.without_frames(self.wording.text)) if is_error else self.wording

    @cached_property
    def gist(self) -> str:
        """What the models read."""
        is_short = len(self.wording.text) <= READ_CHARACTERS
        text, half = (self.wording if is_short else self.message).text, READ_CHARACTERS // 2
        return text if len(text) <= READ_CHARACTERS else f"{text[:half]} … {text[-half:]}"

    @cached_property
    def vector(self) -> Vector | None:
        return self.models.embedder.embed([self.gist], as_query=True)[0] if self.models else None

    def similarity(self, passage: Passage) -> float | None:
        if self.models is None or self.vector is None or passage.vector is None:
            return None
        return self.models.similarity(self.vector, passage.vector)

    @cached_property
    def weights(self) -> Mapping[str, float]:
        self.store.expect(self.wording.terms)
        return {
            term: self.weight(term) * (1 if term in self.message.terms else FRAME_WORD_WEIGHT)
            for term in sorted(self.wording.terms)
        }

    @cached_property
    def total_weight(self) -> float:
        return sum(self.weights.values()) or 1

    @cached_property
    def _word_pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(terms.terms(self.message.text)))

    def shared_pairs(self, found: Iterable[str]) -> int:
        """How many neighbouring terms of its message are also neighbours among these."""
        return len(self._word_pairs.intersection(pairwise(found)))

    def weight(self, term: str) -> float:
        """Near 1 for a term that is rare both in the store and in the language."""
        if term not in self._weights:
            in_language = COMMON_WORD_WEIGHT + (1 - COMMON_WORD_WEIGHT) * rarity.of(term)
            self._weights[term] = self.store.specificity(term) * in_language
        return self._weights[term]

    def share(self, found: Collection[str]) -> float:
        """Of the query's weight, how much these terms match."""
        return (
            sum(self.weights[term] for term in sorted(self.weights.keys() & found))
            / self.total_weight
        )

    @cached_property
    def distinctive(self) -> list[str]:
        """Its identifiers that point at one problem: few memories hold them."""
        return [
            name
            for name in self.wording.identifiers
            # A product's name is spelt like a class's, and says only what the topic is.
            if not PRODUCT_LIKE.fullmatch(name) or self.shape in (Shape.KEYWORDS, Shape.ERROR)
            if self.store.count(terms.stem(name)) <= MOST_DISTINCTIVE_PASSAGES
        ]

    @property
    def caveats(self) -> tuple[str, ...]:
        """What any answer to it must say of itself."""
        models, said = self.models, list(self.limits)
        if models and (waiting := self.store.unembedded(EPISODES)):
            said.append(
                f"{waiting:,} passages of episodes are not embedded yet, and match by words alone"
            )
        if models and len(self.message.text) > READ_CHARACTERS:
            said.append("the middle of this long query was matched by words alone")
        if models and not models.is_calibrated:
            said.append(
                "these models have no calibration, so the verdict is a guess: see `firsthand eval`"
            )
        if models and self.request.is_hurried:
            said.append(
                "the gate is busy, so it used the embedder alone: ask again for a closer reading"
            )
        return tuple(said)
