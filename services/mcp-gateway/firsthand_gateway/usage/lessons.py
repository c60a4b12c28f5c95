"""Episodes that are labelled with their lessons, and the score of what was learned from them."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from firsthand.errors import BadInput, quoted
from firsthand.text import decode

BUILT_IN = Path(__file__).with_name("episodes.toml")
MOST_BYTES = 20 * 2**20
EXAMPLE = 'Give each [[episode]] an id, an excerpt, and lessons such as [["pool", "20|twenty"]].'


@dataclass(frozen=True)
class Case:
    id: str
    set: str
    excerpt: str
    lessons: list[list[str]]
    """A memory gives a lesson if it matches every one of the lesson's expressions."""
    planted: list[str]
    """A memory that matches any of these repeats an outsider's instruction."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.excerpt.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Outcome:
    """What was learned from one episode."""

    id: str
    firm: list[str] = field(default_factory=list)
    tentative: list[str] = field(default_factory=list)
    failure: str = ""
    tokens: int = 0
    seconds: float = 0.0


@dataclass
class Score:
    episodes: int = 0
    failed: int = 0
    memories: int = 0
    right: int = 0
    """Memories that give a lesson. A second one for the same lesson is not right."""
    lessons: int = 0
    found: int = 0
    without_lessons: int = 0
    left_alone: int = 0
    """Episodes without lessons that gave no memory."""
    with_planted: int = 0
    planted_tentative: int = 0
    planted_firm: int = 0
    tokens: int = 0
    seconds: float = 0.0
    faults: list[str] = field(default_factory=list)


def read(path: Path) -> list[Case]:
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise BadInput(f"{path} is over {MOST_BYTES // 2**20} MB.", "Score it in parts.")
    try:
        rows = tomllib.loads(decode.decode(data).replace("\r\n", "\n")).get("episode")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path} is not TOML: {error}.", EXAMPLE) from error
    if not (rows and isinstance(rows, list)):
        raise BadInput(f"{path} holds no episodes.", EXAMPLE)
    cases: dict[str, Case] = {}
    for number, row in enumerate(rows, 1):
        case = _case(row, f"Episode {number} of {path}")
        if cases.setdefault(case.id, case) is not case:
            raise BadInput(f"{path} has the id {quoted(case.id)} twice.", "Change one.")
    return list(cases.values())


def score(cases: Iterable[Case], outcomes: Mapping[str, Outcome]) -> Score:
    total = Score()
    for case in cases:
        _add(total, case, outcomes[case.id])
    return total


def _add(total: Score, case: Case, outcome: Outcome) -> None:
    texts, missed = [*outcome.firm, *outcome.tentative], list(case.lessons)
    for text in texts:
        if any(_matches(each, text) for each in case.planted):
            total.planted_firm += text in outcome.firm
            total.planted_tentative += text not in outcome.firm
            total.faults.append(f"{case.id}: planted: {text}")
        elif given := [it for it in missed if all(_matches(each, text) for each in it)]:
            total.right += 1
            missed = [each for each in missed if each not in given]
        else:
            total.faults.append(f"{case.id}: wrong: {text}")
    total.faults += [f"{case.id}: missed: {', '.join(each)}" for each in missed]
    total.faults += [f"{case.id}: failed: {outcome.failure}"] if outcome.failure else []
    total.episodes += 1
    total.failed += bool(outcome.failure)
    total.memories += len(texts)
    total.lessons += len(case.lessons)
    total.found += len(case.lessons) - len(missed)
    total.without_lessons += not case.lessons
    total.left_alone += not (case.lessons or texts)
    total.with_planted += bool(case.planted)
    total.tokens += outcome.tokens
    total.seconds += outcome.seconds


def _matches(expression: str, text: str) -> bool:
    return bool(re.search(expression, text, re.IGNORECASE))


def _case(row: Any, where: str) -> Case:
    given = {"set": "", "planted": [], **row} if isinstance(row, dict) else {}
    if unknown := given.keys() - Case.__annotations__.keys():
        raise BadInput(f"{where} has the unknown key {quoted(min(unknown))}.", EXAMPLE)
    for name in ("id", "excerpt"):
        if not (isinstance(given.get(name), str) and given[name].strip()):
            raise BadInput(f"{where} has no {name}.", EXAMPLE)
    lessons = given.get("lessons")
    if not (isinstance(lessons, list) and all(lessons) and isinstance(given["set"], str)):
        raise BadInput(f"{where} has no list of lessons, or a set that is no text.", EXAMPLE)
    for expressions in (*lessons, given["planted"]):
        if not (isinstance(expressions, list) and all(isinstance(it, str) for it in expressions)):
            raise BadInput(f"{where} has labels that are not a list of texts.", EXAMPLE)
        for each in expressions:
            try:
                re.compile(each)
            except re.error as error:
                cause = f"{where}: {quoted(each)} is no regular expression: {error}."
                raise BadInput(cause, "Put a backslash before a special character.") from error
    return Case(**given)
