"""`eval`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from firsthand import config, repository
from firsthand.client import Client
from firsthand.errors import BadInput, NotFound
from firsthand.messages.memory import Kind
from firsthand.messages.recall import (
    EvaluateRequest,
    EvaluateResponse,
    Mode,
    RecallService,
    Score,
    Stakes,
    TrialMemory,
    TrialQuery,
)
from firsthand.rpc.methods import choice
from firsthand.text import decode
from firsthand_gateway.commands import output
from firsthand_gateway.usage import marks
from firsthand_gateway.wording import counted

MOST_BYTES = 20 * 2**20
FAULTS_SHOWN = 10
SYSTEMS = {"gate": "Gate", "bm25": "BM25 alone", "cosine": "Cosine at least 0.5"}
COLUMNS = ("Queries", "Right", "Wrong", "WEAK", "MISS", "Precision", "Coverage", "Returned")


@click.command("eval")
@click.argument("queries", type=Path, required=False)
@click.option("--marks", "marked", is_flag=True, help="Score this repository's marked answers.")
@click.option("--memories", type=Path, help="Ask these memories, and not your own store.")
@click.option("--mode", default="", help="simple, balanced (default) or deep.")
@click.option("--stakes", default="", help="change (default) or research.")
@output.json_option
def evaluate(
    queries: Path | None, marked: bool, memories: Path | None, mode: str, stakes: str, as_json: bool
) -> None:
    """Score recall on labelled QUERIES, beside BM25 alone and a cosine threshold.

    QUERIES is JSON Lines of {"query", "answer", "category", "as_of"}, where "answer" is the id of
    the one memory that deserves STRONG, or null; "answers" may list several. It may also be a
    folder that holds queries.jsonl and memories.jsonl. Nothing is written to your store.
    """
    if marked == bool(queries) or (marked and memories):
        raise BadInput("`eval` takes either QUERIES or --marks alone.", "Give one of them.")
    if queries and queries.is_dir():
        beside = queries / "memories.jsonl"
        memories = memories or (beside if beside.exists() else None)
        queries /= "queries.jsonl"
    request = EvaluateRequest(
        queries=read_queries(queries) if queries else _marked_queries(),
        memories=read_memories(memories) if memories else (),
        mode=choice(Mode, mode, "mode") if mode else Mode.UNSPECIFIED,
        stakes=choice(Stakes, stakes, "stakes") if stakes else Stakes.UNSPECIFIED,
    )
    outcome = EvaluateResponse()
    with Client() as client, output.progress() as report:
        for outcome in client.download(RecallService.evaluate, request):
            if outcome.progress:
                report(outcome.progress)
    output.answer(outcome, "\n".join((*table(outcome.scores), *_faults(outcome))), as_json=as_json)


def _marked_queries() -> tuple[TrialQuery, ...]:
    with Client() as client:
        root = repository.project(client.home, str(Path.cwd()))
        here = repository.identify(root, config.identity(client.home).machine) if root else None
        made = [each for each in marks.read(client.home) if each.is_of(here)]
        named = {each for mark in made for each in (mark.memory, mark.instead)}
        gone = {each for each in named if each.startswith("m_") and _is_gone(client, each)}
    found = tuple(
        marks.trials(each for each in made if gone.isdisjoint((each.memory, each.instead)))
    )
    if left_out := sum(not gone.isdisjoint((each.memory, each.instead)) for each in made):
        said = f"Left out: {counted(left_out, 'mark')} whose memory is invalidated or not here."
        click.echo(said, err=True)
    if not found:
        raise BadInput(
            f"No mark {'in this repository' if here else 'outside a repository'} says what a "
            "query should be answered with.",
            "After a `recall`, run `firsthand correct helpful ID`, or `wrong ID`.",
        )
    return found


def _is_gone(client: Client, memory: str) -> bool:
    try:
        found = client.get_memory(memory, limit=1).memory
    except NotFound:
        return True
    return found is None or found.invalidated


def read_queries(path: Path) -> tuple[TrialQuery, ...]:
    return tuple(
        TrialQuery(
            id=_field(row, "id") or f"on line {line}",
            category=_field(row, "category"),
            query=_field(row, "query"),
            answer=next(iter(_answers(row)), ""),
            other_answers=_answers(row)[1:],
            repository=_field(row, "repo"),
            as_of=_field(row, "as_of"),
            store=tuple(map(str, row.get("store") or ())),
        )
        for line, row in _rows(path, "query")
    )


def read_memories(path: Path) -> tuple[TrialMemory, ...]:
    return tuple(
        TrialMemory(
            id=_field(row, "id"),
            kind=choice(Kind, _field(row, "kind") or Kind.FACT, f"kind on line {line} of {path}"),
            text=_field(row, "text"),
            valid_from=_field(row, "valid_from"),
            supersedes=_field(row, "supersedes"),
            repository=_field(row, "repo"),
        )
        for line, row in _rows(path, "id", "text")
    )


def table(scores: Sequence[Score]) -> Iterator[str]:
    width = max(map(len, (*SYSTEMS.values(), *(score.category for score in scores)))) + 2
    for system, title in SYSTEMS.items():
        yield _line(title, COLUMNS, width)
        for score in (each for each in scores if each.system == system):
            counts = (score.queries, score.right, score.wrong, score.weak, score.miss)
            ratios = (
                _ratio(score.right, score.right + score.wrong if score.answerable else 0),
                _ratio(score.right, score.answerable),
                _ratio(score.returned, score.answerable),
            )
            yield _line(f"  {score.category}", (*map(str, counts), *ratios), width)
        yield ""
    yield "Right and Wrong count STRONG answers. Precision is over STRONG answers; coverage and"
    yield "returned (as STRONG or a lead) are over the queries that have an answer."


def _line(title: str, cells: Sequence[str], width: int) -> str:
    padded = (cell.rjust(len(column) + 2) for cell, column in zip(cells, COLUMNS, strict=True))
    return title.ljust(width) + "".join(padded)


def _ratio(part: int, whole: int) -> str:
    return f"{part / whole:.2f}" if whole else "-"


def _faults(outcome: EvaluateResponse) -> Iterator[str]:
    if outcome.faults:
        yield "\nWhere the gate failed:"
    for fault in outcome.faults[:FAULTS_SHOWN]:
        given = " ".join((fault.verdict, *fault.given))
        yield f"  query {fault.id}: gave {given}, wanted {fault.answer or 'no STRONG'}"
    if (rest := len(outcome.faults) - FAULTS_SHOWN) > 0:
        yield f"  and {rest} more; --json lists all."


def _answers(row: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(filter(None, (_field(row, "answer"), *map(str, row.get("answers") or ()))))


def _field(row: Mapping[str, Any], name: str) -> str:
    return "" if row.get(name) is None else str(row[name])


def _rows(path: Path, *required: str) -> list[tuple[int, Mapping[str, Any]]]:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error
    if len(data) > MOST_BYTES:
        raise BadInput(f"{path} is over {MOST_BYTES // 2**20} MB.", "Score it in parts.")
    lines = enumerate(decode.decode(data).split("\n"), 1)
    rows = [(at, _row(line, f"{path}:{at}", required)) for at, line in lines if line.strip()]
    if not rows:
        raise BadInput(f"{path} is empty.", "Give one JSON object on each line.")
    return rows


def _row(line: str, where: str, required: Sequence[str]) -> Mapping[str, Any]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise BadInput(f"{where} is not a JSON object.", "Give one on each line.")
    if missing := [name for name in required if not _field(row, name).strip()]:
        raise BadInput(f'{where} has no "{missing[0]}".', "Add it.")
    for name in ("store", "answers"):
        if not isinstance(row.get(name) or [], list):
            raise BadInput(f'{where}: "{name}" is not a list.', "Give a list of memory ids.")
    return row
