"""A command failed, something changed, and the same command passed.

Most such runs are the ordinary loop of writing code, and teach nothing. One is proposed when the
cure lay in the set-up, or when the agent named the cause of a fault that it had not just made.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from firsthand.messages.memory import Kind
from firsthand_authority.extraction import turns
from firsthand_authority.extraction.patterns.proposal import Proposal
from firsthand_authority.extraction.turns import Turn

# With more, nobody can tell which of them was the cure.
MOST_CHANGES = 4
LONGEST_COMMAND = 200
LONGEST_CAUSE = 400
# "I see the issue." names none.
FEWEST_WORDS = 5

_words = partial(re.compile, flags=re.IGNORECASE)
# How ingestion writes a file's edit.
EDIT = re.compile(r"\[edited (.+)\]")
# Neither the folder nor what is done with the output makes it another command.
TRIMMINGS = re.compile(r"^cd \S+ *&& *| *2>&1| *\| *(?:tail|head)\b[^|;&]*$")
# What may stand before a command to cure it: settings, or another way to start it.
LAUNCH = re.compile(
    r"(?:(?:env )?[A-Z_][A-Z\d_]*=(?:\"[^\"]*\"|'[^']*'|\S*) |(?:uv|poetry|pipenv|pdm) run "
    r"|(?:bundle|pnpm) exec |npx |python3? -m |sudo |xvfb-run |[^&|;]+ && )+"
)
OPTIONS = re.compile(r"(?: --[\w-]+(?:=\S+)?)+")
# These pass by checking less.
EVASION = re.compile(
    r"--(?:no-verify|force|help|version|dry-run|ignore|skip|deselect|exclude)|SKIP"
)
# Their complaints are about the code in hand.
CHECKER = _words(
    r"\b(?:ruff|flake8|pylint|black|isort|mypy|pyright|ty check|eslint|prettier|biome|tsc|clippy"
    r"|rubocop|gofmt|vet|fmt|lint|format|type-?check|pre-commit|git (?:commit|add|push|checkout))\b"
)
# These fail over the files of the moment, and nobody runs the same one again.
ONE_OFF = re.compile(
    r"(?:(?:git|sudo) )?(?:mv|cp|rm|rmdir|mkdir|ls|cd|cat|head|tail|sed|find|grep|rg) "
)
# It enters an environment for the command after it, and changes nothing that lasts.
ACTIVATION = re.compile(r"^(?:(?:source|export|\.) [^&;]+&& *)+")
SLIP = re.compile(
    r"SyntaxError|IndentationError|NameError|ReferenceError|error\[E\d+\]|error (?:TS|CS)\d+"
    r"|could not compile|cannot find symbol|undefined: |cannot import name|not implemented"
)
OWN_SLIP = _words(
    r"\b(?:my (?:mistake|bad|change|edit|test|new)|typo|as expected|oops|exist yet"
    r"|i(?: a|['’])m \w+ing|i (?:just|forgot|missed|broke|accidentally|introduced))\b"
)
SETS_UP = _words(
    r"\b(?:install|reinstall|add(?<!git add)|sync|ci|upgrade|update|tidy|download|pull|fetch|lock"
    r"|generate|codegen|migrate|migration|up|start|restart|login|export|unset|source|chmod|chown"
    r"|mkdir|ln|cp|rm|kill|clean|prune|sysctl|ulimit|createdb|config|use|init|rebuild)(?![\w./-])"
)
SETTINGS_FILE = _words(
    r"(?:\.(?:toml|ya?ml|ini|cfg|conf|properties|gradle|kts|csproj|mod)|(?:^|/)(?:\.env[\w.]*"
    r"|\.\w+rc|(?:Docker|Make|Gem)file|package\.json|tsconfig[\w.]*|requirements[\w-]*\.txt"
    r"|(?:conftest|settings|setup)\.py|[\w.-]*config\.\w+))$"
)
TEST_FILE = _words(r"(?:^|[/_.-])(?:tests?|specs?)[/_.]")
# Once the command has passed, a bare "because" may be about anything.
CAUSE_IN_HINDSIGHT = _words(
    r"\b(?:(?:cause|problem|issue|reason|culprit) (?:is|was)|root cause|caused by|turns out"
    r"|fail(?:s|ed|ing) because|the fix (?:is|was)|fixed (?:it )?by)\b"
)
CAUSE = _words(rf"{CAUSE_IN_HINDSIGHT.pattern}|\b(?:because|i see the (?:issue|problem))\b")
CHANGED = _words(
    r"\b(?:i(?:['’]ve| have)?|let me|i['’]ll) (?:set|add|chang|updat|pinn?|rais|switch|replac|remov"
    r"|mov|fix)(?:e|ed)?\b|\bfixed\b"
)
# It tells what was done, where "Let me look" does not.
DID = _words(r"\bi(?:['’]ve| have)? (?:set|\w+[^\We]ed|made|put)\b")
# From the most telling kind of line to the least.
ERROR_LINES = (
    re.compile(r"\w(?:Error|Exception)\b:? \S"),
    _words(r"\b(?:error|fatal|panic)\b.*\w.*\w|\bERR! (?!code)"),
    _words(r"not found|denied|refused|cannot|can't|unable|missing|no such|in use|timed out"),
    _words(r"fail"),
    re.compile(r"^(?!Exit code \d+$|\[\d+ lines left out\]$)"),
)


def find(said: Sequence[Turn], excerpt: str) -> Iterator[Proposal]:
    # The last turn may be a command whose error opens the next episode.
    runs = [at for at, turn in enumerate(said[:-1]) if turn.speaker == "Command"]
    failed: list[int] = []
    for at in runs:
        if said[at + 1].speaker == "Error":
            failed.append(at)
            continue
        alike = [each for each in failed if _addition(said[each].text, said[at].text) is not None]
        failed = [each for each in failed if each not in alike]
        if alike and (proposal := _proposal(said, alike[-1], at, excerpt)):
            yield proposal


def _proposal(said: Sequence[Turn], failure: int, success: int, excerpt: str) -> Proposal | None:
    command, error = _bare(said[failure].text), said[failure + 1].text
    if len(command) > LONGEST_COMMAND or "\n" in command or "left out]" in command:
        return None
    if ONE_OFF.match(command):
        return None
    between = said[failure + 2 : success]
    after = said[success + 1]
    told = " ".join(turn.text for turn in between if turn.speaker == "Agent")
    if SLIP.search(error) or OWN_SLIP.search(told) or not (symptom := _symptom(error)):
        return None
    cause = _last_said(between, CAUSE) or _last_said([after], CAUSE_IN_HINDSIGHT)
    if added := _addition(said[failure].text, said[success].text):
        # An option may only narrow the run, unless the error or the agent asks for it.
        unasked = added.startswith("--") and added.split()[0].split("=")[0] not in error + told
        is_idle = added.endswith("&&") and not (ACTIVATION.match(added) or _sets_up(added))
        if unasked or is_idle or EVASION.search(added):
            return None
        cure = f"It passed as `{_bare(said[success].text)}`."
    elif not (cure := _cure(command, between, cause, f"{told} {after.text}")):
        return None
    words = cause or _last_said([*between, after], DID)
    last = after if words and words in after.text else said[success]
    return Proposal(
        key=str(said[failure].start),
        text=" ".join(filter(None, (f"`{command}` failed with: {symptom}", cure, words))),
        kind=Kind.FIX,
        quote=excerpt[said[failure].start : last.end],
        symptom=symptom.removesuffix("."),
    )


def _cure(command: str, between: Sequence[Turn], cause: str, told: str) -> str:
    """What changed, if that is worth knowing."""
    following = (*(turn.speaker for turn in between[1:]), "")
    done = [
        _bare(turn.text)
        for turn, then in zip(between, following, strict=False)
        if turn.speaker == "Command" and then != "Error"
    ]
    edited = list(dict.fromkeys(found[1] for found in map(EDIT.fullmatch, done) if found))
    ran = [each for each in done if not EDIT.fullmatch(each) and _sets_up(each)]
    if len(ran) + len(edited) > MOST_CHANGES or (CHECKER.search(command) and (edited or not ran)):
        return ""
    in_set_up = ran or any(map(SETTINGS_FILE.search, edited))
    # Some hosts' transcripts do not show edits, so the agent's word for one is taken.
    in_code = not all(map(TEST_FILE.search, edited)) if edited else CHANGED.search(told)
    if not (in_set_up or (cause and in_code)):
        return ""
    changes = [*(f"`{each}`" for each in ran), *(f"an edit of {path}" for path in edited)]
    return f"It passed after {' and '.join(changes) or 'a change'}."


def _sets_up(command: str) -> bool:
    is_brief = len(command) <= LONGEST_COMMAND and "\n" not in command
    rest = ACTIVATION.sub("", command)
    return is_brief and bool(SETS_UP.search(rest)) and not CHECKER.search(rest)


def _addition(failed: str, passed: str) -> str | None:
    """What the second command adds to the first: "" if nothing, and None if it is another."""
    before, same, after = _bare(passed).partition(_bare(failed) or "\0")
    if not same or (before and after):
        return None
    is_alike = not (before or after) or LAUNCH.fullmatch(before) or OPTIONS.fullmatch(after)
    return (before or after).strip() if is_alike else None


def _bare(command: str) -> str:
    return TRIMMINGS.sub("", command.strip())


def _symptom(error: str) -> str:
    lines = [" ".join(line.split()).removeprefix("E ") for line in error.splitlines()]
    for pattern in ERROR_LINES:
        if telling := [line for line in lines if line and pattern.search(line)]:
            return f"{telling[-1].rstrip('.:')}."
    return ""


def _last_said(said: Sequence[Turn], cue: re.Pattern[str]) -> str:
    """The agent's last sentence with the cue."""
    spoken = (turns.own_words(turn.text) for turn in said if turn.speaker == "Agent")
    causes = [
        sentence
        for words in spoken
        for sentence in turns.sentences(words)
        if cue.search(sentence)
        and len(sentence) <= LONGEST_CAUSE
        and len(sentence.split()) > FEWEST_WORDS
    ]
    return causes[-1] if causes else ""
