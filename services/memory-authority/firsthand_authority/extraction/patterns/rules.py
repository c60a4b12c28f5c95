"""What the user laid down: "remember", "always", "never", or a correction that names the cure."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from firsthand.messages.memory import Kind
from firsthand_authority.extraction import evidence, turns
from firsthand_authority.extraction.patterns.proposal import Proposal

# A longer message is a brief or a pasted document, whose rules are for one task or nobody's.
LONGEST_MESSAGE = 1200
LONGEST_SENTENCE = 400
FEWEST_WORDS = 3

_words = partial(re.compile, flags=re.IGNORECASE)
DO_NOT = r"(?:don['’]?t|do not)"
FILLER = r"(?:(?:and|also|but|so|oh|ok|okay|please|pls|just|btw|by the way|again)\b[\s,:]*)*"
OPENING = _words(FILLER)
CLAUSE = rf"(?:^|[,;:(—–]\s*|\s-+\s|\sand\s(?=please|never|always)){FILLER}"
# What follows "always" in a complaint or a story, where a rule has a bare verb.
NOT_A_COMMAND = (
    r"(?!(?:mind|again|before|the|an?|in|on|at|with|been|be(?:en)? able|seen?|saw|had|have|has|was"
    r"|were|get|got|hit|end|seem|heard|thought|knew|know|said|did|done|made|ran|found|forget"
    r"|good|nice|happy|true|false|null|empty|\w+[^e\W]ed|\w{3,}ing|\w+[^su\W]s)\b)[a-z]"
)
ALWAYS = _words(
    rf"{CLAUSE}(?:(?:you|we)(?: should| must| need to| have to)? |(?:make|be) sure (?:to|you) "
    rf"|i (?:want|need) you to |remember to )?(?:always|never(?: ever)?|{DO_NOT} ever) "
    rf"(?={NOT_A_COMMAND})"
)
HENCEFORTH = _words(
    r"\b(?:from now on|going forward|for future reference)\b[,:]? ?"
    rf"|^in (?:the )?future,? (?=please|{DO_NOT}|use|run|ask|make sure)"
)
REMEMBER = _words(
    r"(?:remember|keep in mind)(?: this| for (?:later|next time|the future))*"
    r"(?: that\b|\s*[:,—–-]|(?= (?:we|our|the|i|my)\b))\s*"
    r"|remember to (?=.*\b(?:always|never|whenever|(?:every|each) time|(?:before|after) \w+ing)\b)"
)
REBUKE = _words(
    r"(?:(?:no+|nope|wrong|incorrect|stop|actually|i (?:already )?told you"
    r"|that['’]?s (?:wrong|incorrect|not (?:right|correct))|that is (?:wrong|incorrect))"
    r"(?:\s*[,.!:;—–-]+\s*|$))+"
)
# These correct the agent wherever they stand.
SWAP = _words(rf"(?:{DO_NOT} (?:use|run|call)|stop (?:using|running)) (?=.+\b(?:use|run|call) \S)")
# These do so after a rebuke.
CURE = _words(
    rf"{CLAUSE}(?:(?:we|this (?:repo|repository|project|codebase)) (?:{DO_NOT} |only )?uses? "
    rf"|{DO_NOT} use |(?:you (?:should|must|need to|have to) )?(?:use|run) "
    r"(?=.+(?:\b(?:not|instead|rather than)\b)))"
    r"|^(?=(?:the|our) [^,]+ (?:is|are|lives?|runs?) [^,]+, not \S)"
)
# Such a sentence cannot be understood, or does not hold, outside its conversation.
POINTS_BACK = _words(
    r"(?:\S+ )?(?:it|its|it['’]s|that|this|these|those|them|they)\b(?! (?:repo|pro))"
)
PASSING = _words(
    r"\b(?:(?:this|that|these|those) (?:ones?|time|task|change|files?|function|line|pr|session"
    r"|case)|(?:right|just) now|(?:ve|have) (?:now|just)|today|yet|above|below)\b"
    r"|[:,]$|\.\.\.$|…$"
)
# What follows a line such as "Here is the ticket:" was written by someone else.
PASTE = _words(
    r"^(?!.*\b(?:rules?|remember|conventions?|from now on)\b).*:[ \t]*$", flags=re.I | re.M
)
# Any other first word may be a name, whose case matters.
PLAIN_START = re.compile(r"(?:always|never|we|our|the|this|you|use|run|do|don|stop|from|in|when)\b")
LIKING = _words(r"\bi (?:prefer|like|hate|want)\b|\b(?:ask|tell|show) me\b")


def find(said: Sequence[turns.Turn]) -> Iterator[Proposal]:
    for turn in (each for each in said if each.speaker == "User"):
        words = turns.own_words(turn.text)
        if len(words) > LONGEST_MESSAGE:
            continue
        pasted = PASTE.search(words)
        rebuked = False
        for sentence in turns.sentences(words[: pasted.start()] if pasted else words):
            plain = _after(OPENING, sentence)
            rest = _after(OPENING, _after(REBUKE, plain))
            if lesson := _lesson(rest, rebuked=rebuked or rest != plain):
                yield Proposal(sentence, *lesson, quote=sentence)
            rebuked = bool(plain) and not rest


def _lesson(sentence: str, *, rebuked: bool) -> tuple[str, Kind] | None:
    if len(sentence) > LONGEST_SENTENCE or evidence.HEDGE.search(sentence):
        return None
    text = _after(REMEMBER, sentence)
    cue = ALWAYS.search(text) or HENCEFORTH.search(text) or SWAP.match(text)
    cue = cue or (CURE.search(text) if rebuked else None)
    if not cue and text == sentence:
        return None
    if len(text.split()) < FEWEST_WORDS or PASSING.search(text):
        return None
    if POINTS_BACK.match(text, cue.end() if cue else 0):
        return None
    kind = Kind.PREFERENCE if LIKING.search(text) else Kind.CONSTRAINT if cue else Kind.FACT
    return text[0].upper() + text[1:] if PLAIN_START.match(text) else text, kind


def _after(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return text[found.end() :] if found else text
