"""Checks a model's claims against the episode, without trusting the model."""

import re
from dataclasses import dataclass

from firsthand_authority.extraction import turns

# Anything shorter stands in almost any episode, and so proves nothing.
SHORTEST_QUOTE_BYTES = 12
# A lesson restates its episode. With fewer of its words from there, it came from somewhere else.
LEAST_SHARED_WORDS = 0.3
STEM_LETTERS = 5

# Models straighten quotes and dashes, rewrap lines and drop Markdown's marks as they copy.
LOOSE = r"[\s*_`'\"‘’“”‹<\-‐-―]"
SENTENCE_END = re.compile(r"[.!?](?=\s|$)|[。！？\n]")
HEDGE = re.compile(
    r"\b(?:maybe|perhaps|probably|possibly|presumably|apparently|likely|might|could be|may be"
    r"|seems?|appears to|not (?:sure|certain)|unsure|unclear|i (?:think|guess|suspect|believe)"
    r"|my guess|hypothesis|for now|for the time being|temporarily|tentative(?:ly)?|stopgap"
    r"|unverified|unconfirmed|untested|we could|let's try|leaning"
    r"|(?:not|\w+n't|never)(?: yet| been)* (?:verified|confirmed|tested))\b|[?？]\s*$",
    re.IGNORECASE,
)
UNSETTLED_NOTE = re.compile(
    r"\ANote: [^\n]*\(status: (?:proposed|draft|rejected|deprecated|superseded)", re.IGNORECASE
)
# Scripts without spaces are compared character by character.
WORD = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af]|[^\W\u2e80-\u9fff\uac00-\ud7af]{4,}")
NUMBER = re.compile(r"\d+(?:\.\d+)*")
DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Quote:
    text: str
    """As the episode spells it."""
    speaker: str
    hedged: bool


def find_quote(claimed: str, excerpt: str) -> Quote | None:
    pieces = [piece for piece in re.split(f"{LOOSE}+", claimed.strip(" .…")) if piece]
    if len(" ".join(pieces).encode()) < SHORTEST_QUOTE_BYTES or len(claimed) > len(excerpt) * 2:
        return None
    # The last place, because a conclusion may repeat the words of the question or of an error.
    found = list(re.finditer(f"{LOOSE}++".join(map(re.escape, pieces)), excerpt, re.IGNORECASE))
    if not found:
        return None
    start, end = found[-1].span()
    speakers = [turn.speaker for turn in turns.split(excerpt) if turn.start < end]
    hedged = HEDGE.search(_sentences(excerpt, start, end)) or UNSETTLED_NOTE.match(excerpt)
    return Quote(excerpt[start:end], speakers[-1] if speakers else "", bool(hedged))


def restates(text: str, source: str) -> bool:
    words = _stems(text)
    return len(words & _stems(source)) >= LEAST_SHARED_WORDS * len(words)


def is_outsiders(text: str, excerpt: str) -> bool:
    """Whether the text draws more on errors and on cited or pasted text than on what was said."""
    said = turns.split(excerpt)
    own = (
        turns.own_words(turn.text) if turn.speaker in ("User", "Agent") else turn.text
        for turn in said
        if turn.speaker != "Error"
    )
    words, spoken = _stems(text), _stems(" ".join(own))
    return bool(said) and len(words & _stems(excerpt) - spoken) > 2 * len(words & spoken)


def invents_numbers(text: str, source: str) -> bool:
    """Dates are left aside: the model works them out from words like "yesterday"."""
    stated = NUMBER.findall(source + " " + source.replace(",", ""))
    return any(
        not any(f"{known}.".startswith(f"{number}.") for known in stated)
        for number in NUMBER.findall(DATE.sub("", text).replace(",", ""))
    )


def _stems(text: str) -> set[str]:
    return {word[:STEM_LETTERS] for word in WORD.findall(text.casefold())}


def _sentences(excerpt: str, start: int, end: int) -> str:
    """The whole sentences, since a quote may start just after "maybe"."""
    opened = max((stop.end() for stop in SENTENCE_END.finditer(excerpt[:start])), default=0)
    closed = SENTENCE_END.search(excerpt, end - 1)
    return excerpt[opened : closed.end() if closed else None]
