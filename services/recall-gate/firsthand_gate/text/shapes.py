"""Sorts a query into one of seven shapes, because each is best judged by different signals."""

import re
from enum import StrEnum

from firsthand_gate.text import terms


class Shape(StrEnum):
    ERROR = "error"
    """Pasted from a terminal or a log."""
    LOOKUP = "lookup"
    """A question that asks for one fact: who, which, when, how many."""
    QUESTION = "question"
    """Any other: why, how, whether."""
    TASK = "task"
    """Something to do: "Add a column to items"."""
    KEYWORDS = "keywords"
    REPORT = "report"
    """Anything else, which is usually a problem told in words."""
    LONG_REPORT = "long report"
    """A paragraph or more, such as a bug report."""


QUESTIONS = (Shape.LOOKUP, Shape.QUESTION)
# A line of a stack trace that says where, and not what, as Python, the JVM, Node, Go, Rust,
# Ruby and .NET print it. Python's also takes the line of source that follows it.
FRAME = re.compile(
    r"""^[ \t]*(?:
        File\ ".*",\ line\ \d+.*(?:\n\ {4,}.*)?
      | (?:at|from|\#|-->|\d+:)\ .*(?:\w[.(:]\w|::).*
      | \S*[/\\]\S+:\d+(?::\ in\ \S+|\ \+0x\w+)?
      | [\w./*()-]+\(.*\)
      | Traceback\ \(most.* | goroutine\ \d+.* | stack\ backtrace:
    )$""",
    re.MULTILINE | re.VERBOSE,
)
ERROR_LINE = re.compile(
    r"\w(?:Error|Exception|Warning)\]?(?::|$)|\b(?:ERROR|FATAL|FAIL(?:ED)?)\b|^\$ "
    r"|\b(?i:error|fatal|panic)(?: ?\[?[A-Z]+\d+\]?)?:|^[\w.-]+: [\w./-]+.*: ",
    re.MULTILINE,
)
ASKING = re.compile(
    r"(?:wh(?:at|ich|o|om|ose|y|ere)|how|(?:when )?(?:is|are|do|does|did|can|should|was|were))\b",
    re.IGNORECASE,
)
LOOKING_UP = re.compile(
    r"(?:\w+ )?(?:wh(?:at|ich|o|om|ose|ere)|how (?!(?:do|does|did|can|should|is|are|to)\b))|when",
    re.IGNORECASE,
)
REQUESTING = re.compile(
    r"(?:(?:ok|okay|now|next|then|also),? )*"
    r"(?:please|let's|(?:can|could|would) you|(?:i|we)(?: need| want|'d like)(?: you)? to)\b",
    re.IGNORECASE,
)
TASK_WORDS = """
    add allow build bump cache change clean commit configure convert create delete deploy disable
    drop edit enable expose extend extract fix generate give implement install let make merge
    migrate move open port publish put raise refactor release remove rename replace require return
    revert rewrite run send set show simplify sort speed split store support switch turn update
    upgrade use write
"""
TASK_VERBS = frozenset(TASK_WORDS.split())
INSTRUCTING = TASK_VERBS | {"always", "never", "don't"}
MOST_KEYWORDS = 3
# A longer text that happens to end in a question mark is a report.
LONGEST_QUESTION = 240
LONGEST_ERROR_LINE = 350


def of(text: str) -> Shape:
    words = terms.tokens(text)
    # A long report on one line may mention an error, but was not pasted from a terminal.
    is_prose = len(text) > LONGEST_ERROR_LINE and "\n" not in text
    if (ERROR_LINE.search(text) and not is_prose) or ("\n" in text and FRAME.search(text)):
        return Shape.ERROR
    if REQUESTING.match(text):
        return Shape.TASK
    if len(text) <= LONGEST_QUESTION and (text.endswith(("?", "？")) or ASKING.match(text)):
        return Shape.LOOKUP if LOOKING_UP.match(text) else Shape.QUESTION
    if len(text) > LONGEST_QUESTION:
        return Shape.LONG_REPORT
    if len(words) <= MOST_KEYWORDS:
        return Shape.KEYWORDS
    return Shape.TASK if words[0].lower() in TASK_VERBS else Shape.REPORT


def is_instruction(text: str) -> bool:
    return text.partition(" ")[0].lower() in INSTRUCTING


def without_frames(text: str) -> str:
    """What a pasted error says, without where it was raised."""
    lines = (line.strip() for line in FRAME.sub("", text).splitlines())
    return "\n".join(filter(None, lines)) or text
