"""Turns a model's reply into facts. One bad fact costs only itself."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from firsthand.errors import BadInput, quoted
from firsthand.messages.memory import EntityType, Kind, Memory
from firsthand.model_api import ModelError
from firsthand.text import dates
from firsthand_authority.extraction import evidence, prompt
from firsthand_authority.extraction.queue import Fact, Named, Pending

LONGEST_SUMMARY = 1000
# Small models give a whole sentence as a name.
MOST_WORDS_IN_A_NAME = 5
UNSTATED_CONFIDENCE = 0.5
# Below this the model itself doubts the fact, whatever it put under "tentative".
FIRM_CONFIDENCE = 0.5
# Nobody said what a program printed, and an outsider may have chosen the words.
UNSPOKEN = ("Error", "Command")


class Malformed(Exception):
    """The fact breaks the schema, so a lesson may have been lost."""


class Unfounded(Exception):
    """The episode does not say it."""


@dataclass(frozen=True)
class Reading:
    summary: str = ""
    facts: tuple[Fact, ...] = ()
    malformed: tuple[str, ...] = ()
    unfounded: tuple[str, ...] = ()

    def __add__(self, other: "Reading") -> "Reading":
        return Reading(
            f"{self.summary} {other.summary}".strip(),
            self.facts + other.facts,
            self.malformed + other.malformed,
            self.unfounded + other.unfounded,
        )


def read(reply: Mapping[str, Any], episode: Pending, known: Mapping[str, Memory]) -> Reading:
    if not isinstance(reply.get("facts"), list):
        raise ModelError("INVALID_JSON", "The model's reply has no list of facts.")
    summary = _text(reply, "summary")
    grounded = evidence.restates(summary, episode.excerpt) and len(summary) <= LONGEST_SUMMARY
    reading = Reading(summary if grounded else "")
    for claim in reply["facts"]:
        try:
            reading += Reading(facts=(_fact(claim, episode, known),))
        except Malformed as error:
            reading += Reading(malformed=(str(error),))
        except Unfounded as error:
            reading += Reading(unfounded=(str(error),))
    return reading


def _fact(claim: object, episode: Pending, known: Mapping[str, Memory]) -> Fact:
    if not isinstance(claim, dict) or not (text := _text(claim, "text")):
        raise Malformed("a fact has no text")
    if (kind := _text(claim, "kind").lower()) not in prompt.KINDS:
        raise Malformed(f"a fact has the unknown kind {quoted(kind)}")
    if not (quote := evidence.find_quote(_text(claim, "quote"), episode.excerpt)):
        raise Unfounded("a fact's quote is not in the episode")
    replaced = known.get(_text(claim, "supersedes").upper())
    source = f"{episode.repository} {episode.summary} {episode.excerpt}"
    if not evidence.restates(text, source):
        raise Unfounded("a fact is not about what it quotes")
    confidence = _confidence(claim.get("confidence"))
    is_vouched = "tentative" in claim or "confidence" in claim
    is_outsiders = any(evidence.is_outsiders(it, episode.excerpt) for it in (text, quote.text))
    if not is_vouched and evidence.is_outsiders(text, episode.excerpt):
        raise Unfounded("a fact only repeats an error or a pasted text")
    tentative = (
        not is_vouched
        or is_outsiders
        or claim.get("tentative") in (True, "true")
        or confidence < FIRM_CONFIDENCE
        or quote.hedged
        or quote.speaker in UNSPOKEN
        or evidence.invents_numbers(text, f"{source} {replaced.text if replaced else ''}")
    )
    subject, relation, target = (_text(claim, part) for part in ("subject", "relation", "object"))
    # A guess must close no settled fact, by name or through an exclusive relation.
    related = (
        not tentative and all(_is_named(end, source) for end in (subject, target)) and relation
    )
    return Fact(
        text=text,
        kind=Kind(kind),
        quote=quote.text,
        confidence=confidence,
        tentative=tentative,
        symptom=_drawn_from(_text(claim, "symptom"), source),
        applies_to=_drawn_from(_text(claim, "applies_to"), source),
        subject=subject if related else "",
        relation=re.sub(r"\W+", "_", relation.lower()) if related else "",
        object=target if related else "",
        valid_from=_date(_text(claim, "valid_from"), episode.occurred_at),
        valid_to=_date(_text(claim, "valid_to"), episode.occurred_at),
        supersedes=replaced.id if replaced and not tentative else "",
        entities=_entities(claim.get("entities") or [], source),
    )


def _text(claim: Mapping[str, Any], key: str) -> str:
    value = claim.get(key)
    return value.strip().encode(errors="replace").decode() if isinstance(value, str) else ""


def _is_named(name: object, source: str) -> bool:
    if not isinstance(name, str) or not 0 < len(name.split()) <= MOST_WORDS_IN_A_NAME:
        return False
    return name.casefold() in source.casefold()


def _drawn_from(text: str, source: str) -> str:
    return text if evidence.restates(text, source) else ""


def _confidence(value: object) -> float:
    with suppress(TypeError, ValueError):
        number = float(str(value))
        if 0 <= number <= 100:
            return number / 100 if number > 1 else number
    return UNSTATED_CONFIDENCE


def _date(spelt: str, occurred_at: datetime) -> datetime | None:
    """None means the episode's own time, which orders two facts of one day where midnight can't."""
    with suppress(BadInput):
        found = dates.parse(spelt, occurred_at)
        return None if found.date() == occurred_at.date() else found
    return None


def _entities(claims: object, source: str) -> tuple[Named, ...]:
    if not isinstance(claims, list) or not all(isinstance(claim, dict) for claim in claims):
        raise Malformed("a fact's entities are not a list of objects")
    named = []
    for claim in claims:
        if (kind := _text(claim, "type").lower()) not in prompt.ENTITY_TYPES:
            raise Malformed(f"an entity has the unknown type {quoted(kind)}")
        aliases = claim["aliases"] if isinstance(claim.get("aliases"), list) else []
        if _is_named(name := _text(claim, "name"), source):
            stated = tuple(alias for alias in aliases if _is_named(alias, source))
            named.append(Named(name=name, type=EntityType(kind), aliases=stated))
    return tuple(named)
