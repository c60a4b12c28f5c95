import socket
from contextlib import ExitStack

import pytest

from tests.gate.fixture import WORDS_ONLY
from tests.harness import installed


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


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
