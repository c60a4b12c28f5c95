"""The check that keeps the released interface frozen."""

import subprocess
import sys
from unittest.mock import patch

import pytest

from firsthand_gateway import cli
from firsthand_gateway.operations import OPERATIONS
from scripts import interface
from tests.gateway.test_releases import RELEASES


@pytest.mark.parametrize(
    ("table", "name", "line"),
    [(OPERATIONS, "callers", "tool callers symbol string"), (cli.COMMANDS, "up", "command up")],
)
def test_a_removal_fails_the_check(monkeypatch, table, name, line):
    monkeypatch.setattr(sys, "argv", ["interface", "--check"])
    with patch.dict(table), pytest.raises(SystemExit) as raised:
        del table[name]
        interface.main()
    assert line in str(raised.value).splitlines()


@pytest.mark.parametrize("commit", RELEASES.values(), ids=RELEASES)
def test_the_snapshot_has_lost_no_line_since_a_release(commit):
    command = ["git", "show", f"{commit}:proto/interface.txt"]
    released = subprocess.run(command, cwd=interface.ROOT, capture_output=True, text=True)
    if released.returncode:
        pytest.skip("needs the project's history")
    now = interface.offered()
    assert [
        line for line in released.stdout.splitlines() if not interface.still_holds(line, now)
    ] == []


def test_a_tool_may_require_less_but_not_more():
    released = "tool path requires [source target]"
    assert interface.still_holds(released, {"tool path requires [source]"})
    assert not interface.still_holds(released, {"tool path requires [source repo]"})
    assert not interface.still_holds(released, {"tool defs requires []"})
