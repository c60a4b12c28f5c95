"""The `firsthand` command. It imports only what the chosen command needs."""

import importlib
import os
import sys
from typing import NoReturn

import click

from firsthand import __version__
from firsthand.errors import FirsthandError

# Commands that are not in the operation table, as `module:name` under `commands`.
COMMANDS = {
    "up": "services:up",
    "down": "services:down",
    "serve": "services:serve",
    "mcp": "mcp:mcp",
    "index": "index:index",
    "ingest": "ingest:ingest",
    "adopt": "adopt:adopt",
    "setup": "setup:setup",
    "member": "member:member",
    "audit": "member:audit",
    "join": "membership:join",
    "leave": "membership:leave",
    "token": "membership:token",
    "whoami": "membership:whoami",
    "share": "membership:share",
    "hook": "hook:hook",
    "proxy": "proxy:proxy",
    "ui": "ui:ui",
    "backup": "store:backup",
    "restore": "store:restore",
    "export": "store:export",
    "import": "store:import_",
    "purge": "purge:purge",
    "repository": "repository:repository",
    "eval": "evaluate:evaluate",
    "eval-extraction": "eval_extraction:eval_extraction",
    "stats": "stats:stats",
    "doctor": "doctor:doctor",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from firsthand_gateway.operations import OPERATIONS

        return [*OPERATIONS, *COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            module, name = COMMANDS[cmd_name].split(":")
            path = f"firsthand_gateway.commands.{module}"
            command: click.Command = getattr(importlib.import_module(path), name)
            return command
        from firsthand_gateway.commands.operation import command_for
        from firsthand_gateway.operations import OPERATIONS

        operation = OPERATIONS.get(cmd_name.replace("-", "_"))
        return command_for(operation) if operation else None


@click.group(cls=Commands, context_settings={"max_content_width": 100})
@click.version_option(__version__, prog_name="firsthand")
def firsthand() -> None:
    """Code intelligence and long-term memory for coding agents.

    Every command takes --json. State lives in FIRSTHAND_HOME (default: ~/.firsthand).
    """


def main() -> NoReturn:
    arguments = sys.argv[1:]
    if arguments[:1] == ["--json"]:
        arguments = [*arguments[1:2], "--json", *arguments[2:]]
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        from firsthand_gateway.agents import hooks

        hooks.run(arguments[1:])
    try:
        outcome = firsthand.main(arguments or ["--help"], "firsthand", standalone_mode=False)
        sys.stdout.flush()
    except FirsthandError as error:
        _fail(error, 1, arguments)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "firsthand"
        usage = FirsthandError(error.format_message(), f"See `{command} --help`.", reason="USAGE")
        _fail(usage, 2, arguments)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(130)
    except BrokenPipeError:
        os._exit(1)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
        _fail(FirsthandError(cause, "Check the path and its permissions."), 1, arguments)
    sys.exit(outcome if isinstance(outcome, int) else 0)


def _fail(error: FirsthandError, status: int, arguments: list[str]) -> NoReturn:
    from firsthand import jsonform
    from firsthand_gateway.commands.output import echo

    if "--json" in arguments and arguments[0] != "mcp":
        echo(jsonform.dumps(error))
    echo(f"firsthand: {error}", err=True)
    sys.exit(status)
