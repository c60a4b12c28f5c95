"""`setup`: a subcommand for each host, and `model`, `server`, `laptop` and `team`."""

import sys
from pathlib import Path

import click

from firsthand import config, model_api, repository
from firsthand import home as homes
from firsthand_gateway.agents import connection
from firsthand_gateway.agents.registry import HOSTS, Host
from firsthand_gateway.commands import adopt, output, setup_machine, setup_model, setup_team
from firsthand_gateway.commands.mcp import PROFILE_HELP, PROFILES
from firsthand_gateway.ingest import discovery, pipeline
from firsthand_gateway.wording import change_report

WITHOUT_A_MODEL = (
    "Without a model API, everything works but extraction and prose answers: code tools, "
    "`remember` and `recall` need none, and past conversations are found as WEAK leads."
)


class Targets(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in self.commands:
            ctx.fail(f"Cannot set up {cmd_name!r}. Use: {', '.join(self.commands)}.")
        return self.commands[cmd_name]


@click.group(cls=Targets, invoke_without_command=True, subcommand_metavar="HOST [OPTIONS]")
@click.option("--json", "as_json", is_flag=True, hidden=True)
@click.pass_context
def setup(context: click.Context, as_json: bool) -> None:
    """Connect an agent, configure a model, or share memory between machines."""
    if context.invoked_subcommand is None:
        context.fail(f"Name what to set up: {', '.join(setup.list_commands(context))}.")
    context.default_map = {str(context.invoked_subcommand): {"as_json": as_json}}


def _command_for(host: Host) -> click.Command:
    @click.command(host.name, help=f"Register Firsthand with {host.title}.")
    @click.option("--remove", is_flag=True, help="Take Firsthand's entries out again.")
    @click.option(
        "--project/--user",
        default=host.per_project,
        show_default=True,
        help="For the project in the working directory, or for all of this user's.",
    )
    @click.option("--profile", type=click.Choice(PROFILES), help=PROFILE_HELP)
    @click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
    @click.option("--backfill", is_flag=True, help="Also ingest the transcripts that exist.")
    @click.option("--yes", "-y", "quiet", is_flag=True, help="Ask nothing; decline the offers.")
    @output.json_option
    def command(
        remove: bool,
        project: bool,
        profile: str | None,
        dry_run: bool,
        backfill: bool,
        quiet: bool,
        as_json: bool,
    ) -> None:
        home, here = homes.current(), Path.cwd()
        config.read(home)
        root = (repository.project(home, str(here)) or here) if project else None
        changes = connection.plan(host, home, root, remove=remove, profile=profile or "")
        for change in () if dry_run else changes:
            change.write()
        lines = [change_report(change.path, change.diff(), dry_run=dry_run) for change in changes]
        lines.append(_outcome(host, changed=bool(changes), remove=remove, dry_run=dry_run))
        if not as_json:
            output.echo("\n".join(lines))
        notes = []
        if not (remove or dry_run):
            interactive = sys.stdin.isatty() and not (quiet or as_json)
            notes = _offers(home, host, interactive=interactive, backfill=backfill)
        made = [{"path": str(change.path), "diff": change.diff()} for change in changes]
        answer = {"host": host.name, "changes": made, "dry_run": dry_run, "notes": notes}
        if notes or as_json:
            output.answer(answer, "\n".join(notes), as_json=as_json)

    return command


def _outcome(host: Host, *, changed: bool, remove: bool, dry_run: bool) -> str:
    if not changed:
        state = "has no entry of Firsthand's there" if remove else "is connected already"
        return f"Nothing to change: {host.title} {state}."
    if dry_run:
        return "Nothing was written."
    if remove:
        return f"Removed Firsthand from {host.title}. Memory is untouched."
    check = f" `{host.check}` shows it." if host.check else ""
    outcome = f"Connected {host.title}. It takes effect in its next session.{check}"
    return "\n".join(filter(None, (outcome, host.consent)))


def _offers(home: Path, host: Host, *, interactive: bool, backfill: bool) -> list[str]:
    """Offers a model and a backfill. Without a terminal, returns the commands to run instead."""
    notes: list[str] = []
    say = output.echo if interactive else notes.append
    if server := config.memory_host(home):
        say(f"Extraction runs on {server}; `firsthand setup model` there configures it.")
    elif model := model_api.configured(home):
        say(f"Lessons are extracted by {model.settings.name} at {model.settings.host}.")
    else:
        say(WITHOUT_A_MODEL)
        if interactive and click.confirm("Have a model extract lessons from conversations?"):
            setup_model.interview(home)
        else:
            say("To have lessons extracted: firsthand setup model")
    adopt.offer(home, Path.cwd(), say, interactive=interactive)
    files = discovery.find(None)
    with output.progress() as progress:
        waiting = pipeline.dry_run(home, files, pipeline.Options(), progress=progress)
    if waiting.episodes.sent:
        say(f"Past conversations on this machine hold {waiting.estimate()}.")
        if backfill or (interactive and click.confirm("Ingest them now?")):
            with output.progress() as progress:
                report = pipeline.ingest(home, files, pipeline.Options(), progress)
            say("\n".join(report.text()))
            return notes
    later = "" if host.hooks else f" Those of {host.title} are not read."
    say(f"To take in past conversations: firsthand ingest (--dry-run shows what).{later}")
    return notes


for target in (
    *map(_command_for, HOSTS),
    setup_model.model,
    setup_machine.server,
    setup_machine.laptop,
    setup_team.team,
):
    setup.add_command(target)
