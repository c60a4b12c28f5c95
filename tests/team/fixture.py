"""A team's authority, gate and port in this process, reached over real TLS."""

import socket
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from firsthand import home as homes
from firsthand.membership import Card
from firsthand.messages.common import Caller, Role
from firsthand.messages.public import Calls
from firsthand.messages.team import (
    AccessRequest,
    FoundTeamRequest,
    InviteRequest,
    ShareRequest,
    TeamService,
)
from firsthand.rpc import server
from firsthand.rpc.connection import Peer
from firsthand_authority import server as authority_server
from firsthand_gate import server as gate_server
from firsthand_gateway.team import certificates, port
from firsthand_gateway.team.admission import Admission
from tests.authority.fixture import Authority
from tests.gate.fixture import WORDS_ONLY

OWNER = "ann"


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


class Holder(Calls):
    """Has Client's methods, and calls the port with one token. It claims to be the owner."""

    def __init__(self, team, token):
        self.token = token
        self.repository = None
        self._team = team
        self.peer = Peer(team.home, homes.AUTHORITY, card=replace(team.card, token=token))

    def call(self, method, request, timeout=None):
        if getattr(request, "caller", True) is None:
            caller = Caller(user=OWNER, machine="claimed", repository=self.repository)
            request = replace(request, caller=caller)
        return self.peer.call(method, request, timeout)

    def download(self, method, request, timeout=None):
        return self.peer.download(method, request, timeout)

    def upload(self, method, parts, timeout=None):
        return self.peer.upload(method, parts, timeout)

    def share(self, *ids, **fields):
        return self.call(TeamService.share, ShareRequest(ids=ids, **fields))

    def texts(self, **reader):
        return {each.text for each in self.list_memories(limit=1000, **reader).memories}


class Team:
    """`owner` calls the authority itself. `seconds` is the port's clock."""

    def __init__(self, owner, stack):
        self.owner, self.home, self._stack = owner, owner.home, stack
        self.seconds = 0.0
        self.card = None

    def found(self, **fields):
        return self.owner.call(TeamService.found_team, FoundTeamRequest(**fields))

    def holder(self, token):
        made = Holder(self, token)
        self._stack.callback(made.peer.close)
        return made

    def add(self, name, role="writer", **fields):
        request = InviteRequest(name=name, role=Role(role), token=True, **fields)
        return self.holder(self.owner.call(TeamService.add_member, request).secret)

    def further(self, name):
        request = InviteRequest(name=name, token=True)
        return self.holder(self.owner.call(TeamService.invite_member, request).secret)

    def change(self, method, name="", **fields):
        """Makes a change on the server, and lets the time pass that the port may take to hear."""
        self.seconds += 2
        return self.owner.call(method, AccessRequest(name=name, **fields))


@contextmanager
def serving(home, settings="", *, database="", with_gate=False):
    address = free_address()
    home.mkdir(parents=True, exist_ok=True)
    (home / "config.toml").write_text(
        f'{WORDS_ONLY}[identity]\nuser = "{OWNER}"\n[team]\nlisten = "{address}"\n{settings}\n'
    )
    with ExitStack() as stack:
        team = Team(stack.enter_context(closing(Authority(home, database=database))), stack)
        own = authority_server.handlers(home, team.owner.store)
        stack.enter_context(server.listening(home, homes.AUTHORITY, server.Service(own)))
        if with_gate:
            # A write ends the stopped gate's long poll.
            stack.callback(team.owner.remember, "The gate has stopped.")
            gate = stack.enter_context(gate_server.opened(home))
            stack.enter_context(server.listening(home, homes.GATE, gate))
        certificates.make(home, address)
        stack.enter_context(port.listening(home, Admission(home, lambda: team.seconds)))
        team.card = Card(address, certificates.NAME, certificates.files(home)[0].read_text())
        yield team
