"""A gate and an authority in this process, joined by a real socket."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from firsthand import home as homes
from firsthand.messages.common import Caller
from firsthand.messages.lifecycle import DescribeRequest, ServiceState
from firsthand.messages.public import Calls
from firsthand.rpc import server
from firsthand_authority import server as authority_server
from firsthand_gate import server as gate_server
from tests.harness import eventually

WORDS_ONLY = '[gate]\nembedder = ""\n'


def in_database(url):
    return f'[database]\nurl = "{url}"\n'


class Memory(Calls):
    """It has Client's methods. `repository` is where the caller stands."""

    def __init__(self, home, authority, gate):
        self.home = home
        self.repository = None
        self._describe = gate.describe
        self._handlers = {h.method: h.function for h in (*authority.handlers, *gate.handlers)}

    def call(self, method, request, timeout=None):
        if getattr(request, "caller", True) is None:
            caller = Caller(
                user="one", machine="laptop", repository=self.repository, sent_at=datetime.now(UTC)
            )
            request = replace(request, caller=caller)
        return self._handlers[method](request)

    download = upload = call

    def configure(self, toml):
        (self.home / "config.toml").write_text(toml)

    def state(self):
        return self._describe(DescribeRequest())

    def loaded(self):
        eventually(lambda: self.state().state is not ServiceState.LOADING, seconds=280)
        return self

    def add(self, text, **fields):
        return self.remember(text, **fields).id

    def given(self, query, **options):
        """The verdict, and the ids that came with it."""
        answer = self.recall(query, **options)
        return answer.verdict, [each.id for each in filter(None, (answer.memory, *answer.leads))]


@contextmanager
def running(home, toml=""):
    (home / "config.toml").write_text(toml)
    with (
        authority_server.opened(home) as authority,
        server.listening(home, homes.AUTHORITY, authority),
    ):
        with gate_server.opened(home) as gate:
            memory = Memory(home, authority, gate)
            yield memory
        # A write ends the stopped gate's long poll, which the authority would otherwise wait for.
        memory.remember("The gate has stopped.", scope="user", user="nobody")
