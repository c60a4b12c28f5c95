"""`repository`: how memory knows the current checkout."""

from pathlib import Path

import click

from firsthand.client import Client
from firsthand.messages.review import KnownRepository
from firsthand_gateway.commands import output


@click.command()
@click.argument("path", default=".")
@output.json_option
def repository(path: str, as_json: bool) -> None:
    """Show which repository a checkout is to memory, what it is joined with, and proposed joins."""
    with Client(Path(path).expanduser().absolute()) as client:
        found = client.get_repository()
    lines = [_line(found.repository) if found.repository else "This folder is in no repository."]
    if found.repository and len(found.repository.origins) > 1:
        lines.append(
            "An earlier release joined these origins. If one is another project: "
            f"`firsthand correct split {found.repository.id} --alias ORIGIN --memories ID`."
        )
    for each in found.joined:
        lines += [
            f"Joined with {_line(each)}",
            f"  To part them: firsthand correct split {each.id}",
        ]
    for proposal in found.proposed:
        if other := proposal.other:
            lines += [
                f"May be the same project as {_line(other)}, since {proposal.reason}.",
                f"  If it is: firsthand correct join {other.id}",
                f"  If it is not: firsthand correct keep_both {other.id}",
            ]
    output.answer(found, "\n".join(lines), as_json=as_json)


def _line(known: KnownRepository) -> str:
    return f"{known.name} ({', '.join((known.id, *known.origins))})"
