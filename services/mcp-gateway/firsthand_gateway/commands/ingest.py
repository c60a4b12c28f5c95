"""`ingest`."""

from datetime import UTC, datetime
from pathlib import Path

import click

from firsthand import home as homes
from firsthand import jsonform
from firsthand.messages.memory import NewEpisode
from firsthand.text import dates
from firsthand_gateway.commands import output
from firsthand_gateway.ingest import discovery, pipeline, projects
from firsthand_gateway.wording import day


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
@click.option("--since", help="Leave out what is older: 2026-03-01, or '3 weeks ago'.")
@click.option("--dry-run", is_flag=True, help="Show what would be sent, and send nothing.")
@click.option("--exclude", multiple=True, help="Leave out a project: its folder, name or a glob.")
@click.option(
    "--scope", type=click.Choice(projects.SCOPES), help="Default: global; on a team, user."
)
@click.option("--user", default="", help="The user, when not the configured one.")
@click.option("--container", default="", help="The container, when not each one's repository.")
@output.json_option
def ingest(
    paths: tuple[Path, ...],
    since: str | None,
    dry_run: bool,
    exclude: tuple[str, ...],
    scope: str | None,
    user: str,
    container: str,
    as_json: bool,
) -> int:
    """Turn agents' work into episodes that can be recalled.

    Without PATHS, reads this user's transcripts of Claude Code, Codex, Gemini CLI, Cursor, VS Code
    and Copilot CLI. PATHS are files or folders of those, of Markdown notes, or of run logs. Only
    what is new is sent.
    """
    options = pipeline.Options(
        since=dates.parse(since, datetime.now(UTC)) if since else None,
        exclude=tuple(map(_pattern, exclude)),
        scope=scope or ("container" if container else ""),
        user=user,
        container=container,
    )
    home, files = homes.current(), discovery.find(paths or None)
    unsent: list[NewEpisode] = []
    if dry_run:
        report = pipeline.dry_run(home, files, options, unsent.append if as_json else _show)
    else:
        with output.progress() as progress:
            report = pipeline.ingest(home, files, options, progress)
    lines = list(report.text())
    if not files:
        places = " or ".join(map(str, paths)) or "the folders where agents keep their transcripts"
        lines.insert(0, f"Found nothing to read in {places}.")
    answer = jsonform.plain(report) | ({"would_send": unsent} if dry_run else {})
    output.answer(answer, "\n".join(lines), as_json=as_json)
    if report.files.failed:
        output.echo(f"firsthand: {report.problems[0]}", err=True)
    return int(report.files.failed > 0)


def _pattern(given: str) -> str:
    relative = given[:1] not in "/~*" and ("/" in given.rstrip("/") or given in (".", ".."))
    return str(Path(given).resolve()) if relative else given


def _show(episode: NewEpisode) -> None:
    where = f", {episode.repository.name}" if episode.repository else ""
    heading = f"== {episode.ref} ({day(episode.occurred_at)}{where}, {episode.scope or 'default'})"
    output.echo(f"{heading}\n{episode.excerpt}\n")
