"""`adopt`."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import click

from firsthand import config, repository
from firsthand import home as homes
from firsthand.client import Client
from firsthand.errors import BadInput, FirsthandError, Refused
from firsthand_gateway.adopt import rule_files, state, sync
from firsthand_gateway.adopt.checkout import Checkout
from firsthand_gateway.adopt.readers.commits import MOST_COMMITS
from firsthand_gateway.adopt.state import Adoption
from firsthand_gateway.adopt.sync import Reading
from firsthand_gateway.adopt.texts import spelt
from firsthand_gateway.commands import output
from firsthand_gateway.wording import counted, cut

LINES_SHOWN = 10
SAMPLE_CHARACTERS = 160


@dataclass(frozen=True)
class Statement:
    source: str
    path: str
    line: int
    kind: str
    text: str
    applies_to: str
    personal: bool
    standing: str
    """`current`, `proposed` or `ended`."""


@dataclass
class Report:
    root: str
    branch: str
    rules: int
    decisions: int
    doc_sections: int
    commits: int
    statements: list[Statement]
    problems: list[str]
    adopted: bool = False
    stored: dict[str, int] = field(default_factory=dict)


@click.command()
@click.argument("path", type=Path, default=".")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@click.option("--dry-run", is_flag=True, help="List every rule and decision, and store nothing.")
@click.option(
    "--skip", multiple=True, type=click.Choice(["docs", "commits"]), help="Leave these out."
)
@click.option(
    "--this-branch", is_flag=True, help="Follow this checkout, not the one adopted before."
)
@click.option("--stop", is_flag=True, help="End all that was adopted here, and follow it no more.")
@output.json_option
def adopt(
    path: Path,
    yes: bool,
    dry_run: bool,
    skip: tuple[str, ...],
    this_branch: bool,
    stop: bool,
    as_json: bool,
) -> None:
    """Take in the rule files, decision records, docs and commits of the repository that holds PATH.

    It needs no model. The files stay the source: on this branch, memory follows their edits.
    """
    home = homes.current()
    root = _root(home, path)
    if stop:
        if dry_run:
            raise BadInput("--stop has no dry run.", "Give one of the two.")
        with Client(root, home) as client:
            ended = sync.stop(state.path_of(home, root), root, client)
        text = f"Ended {counted(ended, 'adopted text')}. {root} is no longer followed."
        output.answer({"root": spelt(str(root)), "ended": ended}, text, as_json=as_json)
        return
    reading = _read(home, root, skip, this_branch=this_branch)
    report = _report(reading)
    if not as_json:
        output.echo("\n".join(_found(report, every_statement=dry_run)))
    if not (yes or dry_run):
        if as_json or not sys.stdin.isatty():
            raise Refused("Nothing was adopted, since nobody confirmed it.", "Add --yes.")
        click.confirm("Adopt them?", default=True, abort=True)
    text = "Nothing was stored." if dry_run else _take(home, reading, report)
    output.answer(report, text, as_json=as_json)


def offer(home: Path, folder: Path, say: Callable[[str], None], *, interactive: bool) -> None:
    """For `setup`. Without a terminal, it names the command and reads nothing."""
    root = repository.project(home, str(folder))
    if root and state.path_of(home, root).exists():
        return
    command = "To start memory from a repository's rules, decisions and commits: firsthand adopt"
    if not (root and interactive):
        say(command)
        return
    try:
        reading = _read(home, root, (), this_branch=False)
    except FirsthandError as error:
        say(f"Nothing can be adopted here now. {error}")
        return
    report = _report(reading)
    if reading.new:
        say("\n".join(_found(report, every_statement=False)))
    say(_take(home, reading, report) if reading.new and click.confirm("Adopt them?") else command)


def _root(home: Path, path: Path) -> Path:
    folder = str(path.expanduser().absolute())
    if root := repository.project(home, folder):
        return root
    raise BadInput(
        f"{repository.work_tree(home, folder)} is in no repository, where its rules would hold.",
        "Run `git init` or `firsthand index` there first.",
        reason="NOT_A_REPOSITORY",
    )


def _read(home: Path, root: Path, skip: tuple[str, ...], *, this_branch: bool) -> Reading:
    checkout, earlier = Checkout(root), state.load(state.path_of(home, root))
    branch, identity = checkout.branch(), repository.identify(root, config.identity(home).machine)
    if earlier and Path(earlier.root).is_dir() and not sync.is_same_repository(home, earlier):
        earlier = None
    if earlier and not this_branch and (earlier.root, earlier.branch) != (str(root), branch):
        raise Refused(
            f"This repository was adopted on {earlier.branch or 'no branch'} in {earlier.root}, "
            "and another branch's text is not taken.",
            "Go back there, or add --this-branch to follow this one in its place.",
            reason="ANOTHER_BRANCH",
        )
    if checkout.is_busy():
        raise Refused(
            "git is in the middle of a merge, a rebase or another command here.",
            "Finish it, and adopt again.",
            reason="GIT_BUSY",
        )
    shared = checkout.shared.resolve()
    notes = rule_files.auto_memory_folder(shared.parent if shared.name == ".git" else root)
    sent = earlier.sources if earlier else {}
    known_as = (list(identity.aliases), identity.checkout)
    adoption = Adoption(str(root), branch, str(notes), *known_as, sorted(set(skip)), sources=sent)
    return sync.read(home, adoption, afresh=True)


def _take(home: Path, reading: Reading, report: Report) -> str:
    root = Path(reading.adoption.root)
    path = state.path_of(home, root)
    with Client(root, home) as client, output.progress() as progress, state.locked(path):
        counts = sync.send(home, path, reading, client, progress, reconcile=True)
    report.adopted, report.stored = True, {name: counts[name] for name in sync.OUTCOMES}
    words = {
        "unchanged": "stored already",
        "superseded": "superseded by an edit",
        "ended": "ended",
        "suppressed": "left out as purged or invalidated",
    }
    rest = "".join(f", {counts[name]:,} {said}" for name, said in words.items() if counts[name])
    where = f"on {report.branch}" if report.branch else "here"
    return f"Adopted: {counts['added']:,} new{rest}. From now on, memory follows the edits {where}."


def _report(reading: Reading) -> Report:
    found = Counter(each.source for each in reading.new.values())
    statements = [
        Statement(
            source=each.source,
            path=spelt(each.path),
            line=each.lines[0],
            kind=each.kind,
            text=each.text,
            applies_to=each.applies_to,
            personal=bool(each.owner),
            standing="ended" if each.valid_to else "proposed" if each.tentative else "current",
        )
        for each in reading.new.values()
        if each.text
    ]
    problems = [spelt(each) for each in dict.fromkeys(reading.survey.problems)]
    if reading.survey.commits_read() >= MOST_COMMITS:
        problems.append(f"Only the latest {MOST_COMMITS:,} commits are read.")
    return Report(
        root=spelt(reading.adoption.root),
        branch=reading.adoption.branch,
        rules=found["rule"],
        decisions=found["adr"],
        doc_sections=found["doc"],
        commits=found["commit"],
        statements=statements,
        problems=problems,
    )


def _found(report: Report, *, every_statement: bool) -> Iterator[str]:
    yield f"In {report.root}{f', on {report.branch}' if report.branch else ''}:"
    yield f"  {counted(report.rules, 'rule')}"
    files = Counter((it.path, it.personal) for it in report.statements if it.source == "rule")
    for (name, personal), count in files.most_common(LINES_SHOWN):
        yield f"    {count:,} in {name}{' (only for you)' * personal}"
    if len(files) > LINES_SHOWN:
        yield f"    the rest in {counted(len(files) - LINES_SHOWN, 'more file')}"
    others = Counter(
        it.standing for it in report.statements if it.standing != "current" and it.source == "adr"
    )
    of_which = ", ".join(f"{count:,} {name}" for name, count in sorted(others.items()))
    yield f"  {counted(report.decisions, 'decision')}{f' ({of_which})' if others else ''}"
    yield f"  {counted(report.doc_sections, 'section')} of docs"
    yield f"  {counted(report.commits, 'commit')} with an explanation"
    for each in report.statements if every_statement else ():
        text = cut(" ".join(each.text.split()), SAMPLE_CHARACTERS)
        marks = [each.kind, each.applies_to, each.standing.removeprefix("current")]
        yield f"{each.path}:{each.line} ({', '.join(filter(None, marks))}) {text}"
    yield from report.problems[:LINES_SHOWN]
    if len(report.problems) > LINES_SHOWN:
        yield f"And {len(report.problems) - LINES_SHOWN:,} more notes, which --json lists."
