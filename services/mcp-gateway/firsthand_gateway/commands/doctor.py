"""`doctor`."""

from datetime import UTC, datetime
from pathlib import Path

import click

from firsthand import home as homes
from firsthand_gateway.commands import output
from firsthand_gateway.doctor import Level, Machine, examine


@click.command()
@output.json_option
def doctor(as_json: bool) -> int:
    """Check the installation, and give the fix for each finding. Exits 1 on a problem."""
    findings = examine(Machine(homes.current(), Path.cwd(), datetime.now(UTC)))
    healthy = all(finding.level is not Level.PROBLEM for finding in findings)
    lines = []
    for finding in findings:
        lines.append(f"{finding.level:8}{finding.check:13}{finding.detail}")
        if finding.fix:
            lines.append(f"{'':8}{'fix':13}{finding.fix}")
    output.answer({"healthy": healthy, "findings": findings}, "\n".join(lines), as_json=as_json)
    return int(not healthy)
