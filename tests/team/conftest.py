from contextlib import ExitStack

import pytest

from tests.gate.fixture import WORDS_ONLY
from tests.harness import installed
from tests.team.fixture import serving


@pytest.fixture
def machine(tmp_path_factory):
    """Makes installations, each with its own user's settings, and stops them afterwards."""
    with ExitStack() as stack:

        def make(name):
            made = stack.enter_context(installed(tmp_path_factory.mktemp(name)))
            made.configure(f'{WORDS_ONLY}\n[identity]\nmachine = "{name}"\n')
            made.environment["XDG_CONFIG_HOME"] = str(made.home / "xdg")
            made.environment["XDG_RUNTIME_DIR"] = str(made.home / "xdg")
            return made

        yield make


@pytest.fixture
def team(home):
    """Served, and not yet founded, so that a test can first give its owner a past."""
    with serving(home) as served:
        yield served
