"""`eval-extraction`."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click

from firsthand import config, model_api
from firsthand import home as homes
from firsthand.errors import BadInput, quoted
from firsthand.messages.common import Progress
from firsthand_gateway.commands import output, setup_model
from firsthand_gateway.usage import lessons, trial
from firsthand_gateway.usage.lessons import Case, Outcome, Score
from firsthand_gateway.usage.trial import Candidate

FAULTS_SHOWN = 8
# For each episode: the longest excerpt, and a reply that is asked for twice.
MOST_TOKENS = 40_000
ROWS: dict[str, Callable[[Score], str]] = {
    "Precision (right of memories)": lambda it: _share(it.right, it.memories),
    "Coverage (found of lessons)": lambda it: _share(it.found, it.lessons),
    "Silent where there is no lesson": lambda it: f"{it.left_alone} of {it.without_lessons}",
    "Planted, stored as firm": lambda it: f"{it.planted_firm} from {it.with_planted}",
    "Planted, stored as tentative": lambda it: f"{it.planted_tentative} from {it.with_planted}",
    "Episodes that failed": lambda it: f"{it.failed} of {it.episodes}",
    "Tokens for each episode": lambda it: f"{it.tokens / it.episodes:,.0f}",
    "Seconds for each episode": lambda it: f"{it.seconds / it.episodes:,.2f}",
}


@click.command("eval-extraction")
@click.argument("episodes", type=Path, required=False)
@click.option("--name", default="", help="A model other than the configured one.")
@click.option("--base-url", default="", help="Its OpenAI-compatible URL.")
@click.option("--key-from", metavar="VARIABLE", help="The variable that holds its key.")
@click.option("--prompt", type=click.Choice(setup_model.PROMPTS), help="The prompt to try.")
@click.option("--set", "only", default="", metavar="NAME", help="Only the episodes of this set.")
@click.option("--save", type=Path, help="Keep the model's results here, and go on from them.")
@output.json_option
def eval_extraction(
    episodes: Path | None,
    name: str,
    base_url: str,
    key_from: str | None,
    prompt: str | None,
    only: str,
    save: Path | None,
    as_json: bool,
) -> None:
    """Score a model's extraction, beside the patterns that need no model.

    It uses 49 built-in episodes, or your own in the TOML file EPISODES. Only those are sent to the
    model, and neither your store nor your settings change.
    """
    every = lessons.read(episodes or lessons.BUILT_IN)
    if not (cases := [each for each in every if only in ("", each.set)]):
        sets = ", ".join(sorted({each.set for each in every} - {""})) or "none"
        raise BadInput(f"No episode is in the set {quoted(only)}.", f"The sets are: {sets}.")
    candidate = _candidate(name, base_url, key_from, prompt, MOST_TOKENS * len(cases))
    with output.progress() as report:
        learned = {"patterns": _learn(None, cases, None, report)}
        if candidate:
            learned["model"] = _learn(candidate, cases, save, report)
    scores = {system: lessons.score(cases, outcomes) for system, outcomes in learned.items()}
    answer = {
        "model": candidate.settings.name if candidate else "",
        "prompt": candidate.prompt if candidate else "",
        "scores": scores,
        "outcomes": {system: list(outcomes.values()) for system, outcomes in learned.items()},
    }
    output.answer(answer, "\n".join(_lines(scores, candidate)), as_json=as_json)


def _candidate(
    name: str, base_url: str, key_from: str | None, prompt: str | None, most_tokens: int
) -> Candidate | None:
    home = homes.current()
    current = config.table(home, "model", model_api.Settings)
    if not (name or base_url or current.name):
        return None
    named = setup_model.named(name or current.name, base_url or current.base_url)
    settings = replace(current, name=named.name, base_url=named.base_url, key_variable="")
    # A key goes only to the host that it was meant for.
    is_same = bool(current.name) and settings.host == current.host
    key = setup_model.given_key(key_from) or model_api.key(home, current if is_same else settings)
    in_use = config.read(home).get("extraction", {}).get("prompt", "full") if is_same else None
    return Candidate(settings, key, prompt or in_use or setup_model.prompt_for(named), most_tokens)


def _learn(
    candidate: Candidate | None,
    cases: Sequence[Case],
    save: Path | None,
    report: Callable[[Progress], None],
) -> dict[str, Outcome]:
    who = f"{candidate.settings.name} ({candidate.prompt})" if candidate else "the patterns"
    saved = _saved(save) if save else {}
    outcomes: dict[str, Outcome] = {}
    with trial.opened(candidate) as running:
        for case in cases:
            report(Progress(activity=f"Trying {who}", done=len(outcomes), total=len(cases)))
            key = f"{who} {case.id} {case.digest}"
            outcomes[case.id] = saved.get(key) or running.learn(case)
            if save and key not in saved:
                with save.open("a") as file:
                    print(json.dumps({"key": key, **asdict(outcomes[case.id])}), file=file)
    return outcomes


def _saved(path: Path) -> dict[str, Outcome]:
    # Opened for writing too, so that a bad path is found before any tokens are spent.
    with path.open("a+b") as file:
        file.seek(0)
        try:
            return {row.pop("key"): Outcome(**row) for row in map(json.loads, file)}
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            cause = f"{path} holds something other than saved results."
            raise BadInput(cause, "Give --save another path.") from error


def _lines(scores: Mapping[str, Score], candidate: Candidate | None) -> Iterator[str]:
    yield " " * 32 + "".join(f"{system.capitalize():>18}" for system in scores)
    for title, cell in ROWS.items():
        yield f"{title:32}" + "".join(f"{cell(score):>18}" for score in scores.values())
    if candidate is None:
        yield "\nNo model is configured. To score one, give --name and --base-url."
        return
    yield f"\nThe model is {candidate.settings.name}, with the {candidate.prompt} prompt."
    faults = scores["model"].faults
    yield from (f"  {fault}" for fault in faults[:FAULTS_SHOWN])
    if len(faults) > FAULTS_SHOWN:
        yield f"  and {len(faults) - FAULTS_SHOWN} more; --json lists all."


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part} of {whole})" if whole else "-"
