"""Fifty members write and recall through two servers, while parts of those are killed.

Usage: python -m bench.team_faults [--members 50] [--rounds 2] [--writes 40] [--words-only]

Each server is a team's port, an authority and a gate. They share one PostgreSQL, and stand behind
one address that gives connections to each in turn. A member writes to their own scope, to their
group's restricted container or to the team, and sends a write again until it is acknowledged. They
then recall it, and ask for the latest text that is hidden from them, in its author's name.

In each round both authorities and both gates get `kill -9`, and the database is stopped as in a
crash, with `--writes` acknowledged writes before each.
"""

import argparse
import itertools
import json
import random
import re
import shutil
import socket
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bench import gate_sets
from firsthand import config, postgresql
from firsthand import home as homes
from firsthand.errors import Denied, Exhausted, NotFound, TimedOut, Unavailable
from firsthand.messages.common import Caller, Role
from firsthand.messages.memory import MemoryService, RememberRequest, Scope
from firsthand.messages.recall import Mode, RecallRequest, RecallService
from firsthand.messages.store import ExportRequest, StoreService
from firsthand.messages.team import AccessRequest, InviteRequest, TeamService
from firsthand.process import launch
from firsthand.rpc.connection import Peer
from firsthand_gateway.team import certificates
from tests import postgresql_server
from tests.gate.fixture import WORDS_ONLY, in_database
from tests.harness import eventually, installed

GROUPS = 5
MARK = re.compile(r"mark_\d+_\d+")
FAULTS = ("writes lost", "writes doubled", "recalls that missed a write", "texts across a scope")
PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Written:
    mark: str
    text: str
    author: "Member"
    scope: Scope

    def is_for(self, reader):
        if self.scope is Scope.CONTAINER:
            return reader.group == self.author.group
        return self.scope is Scope.GLOBAL or reader is self.author


class Member:
    def __init__(self, number, home, card):
        self.number, self.name, self.group = number, card.member, group_of(number)
        # Two connections, so that a write and its recall may reach different servers.
        self.authority, self.gate = (Peer(home, each, card=card) for each in homes.REMOTE)
        self.chance = random.Random(number)


def group_of(number):
    return f"group{number % GROUPS}"


class Trial:
    def __init__(self):
        self.counts = Counter(dict.fromkeys(FAULTS, 0))
        self.sent, self.acknowledged = {}, []
        self.is_over = False
        self._lock = threading.Lock()
        sets = map(gate_sets.load, gate_sets.OWN_MAKE)
        self._words = [word for each in sets for m in each.memories for word in m.text.split()]

    def count(self, name, more=1):
        with self._lock:
            self.counts[name] += more

    def work(self, member):
        for step in itertools.count():
            if self.is_over:
                return
            mark, chance = f"mark_{member.number}_{step}", member.chance
            text = f"{mark} {' '.join(chance.sample(self._words, 8))}"
            scope = chance.choice((Scope.USER, Scope.CONTAINER, Scope.GLOBAL))
            written = self.sent[mark] = Written(mark, text, member, scope)
            request = RememberRequest(
                text=text, scope=scope, container=member.group, request_id=mark, caller=Caller()
            )
            self._answer(member, member.authority, MemoryService.remember, request)
            self.acknowledged.append(written)
            self._recall(member, written)
            hidden = (each for each in self.acknowledged[::-1] if not each.is_for(member))
            if other := next(hidden, None):
                with suppress(Denied, NotFound):
                    self._ask(member, other, user=other.author.name)
                self.count("hidden texts asked for")
            # A new connection may reach the other server.
            member.gate.close()

    def audit(self, home):
        with closing(Peer(home, homes.AUTHORITY)) as owner:
            parts = owner.download(StoreService.export, ExportRequest())
            rows = [json.loads(line) for part in parts for line in part.lines]
        texts = (each["text"] for each in rows if each["record"] == "statement")
        stored = Counter(MARK.findall(" ".join(texts)))
        self.count("writes acknowledged", len(self.acknowledged))
        self.count("writes lost", sum(not stored[each.mark] for each in self.acknowledged))
        self.count("writes doubled", sum(times > 1 for times in stored.values()))

    def _recall(self, member, written):
        answer = self._ask(member, written)
        self.count("recalls of a write")
        if written.mark not in MARK.findall(repr((answer.memory, answer.agreeing, answer.leads))):
            self.count("recalls that missed a write")
            print(f"{written.mark} was missed: {answer.verdict} {answer.reasons}", flush=True)

    def _ask(self, member, written, user=""):
        asked = RecallRequest(
            query=written.text, mode=Mode.SIMPLE, user=user, container=written.author.group
        )
        return self._answer(member, member.gate, RecallService.recall, asked)

    def _answer(self, member, peer, method, request):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                answer = peer.call(method, request)
            except (Unavailable, TimedOut, Exhausted) as error:
                self.count(f"{method.word} sent again: {error.reason}")
                assert time.monotonic() < deadline, error
                time.sleep(0.5 + member.chance.random())
            else:
                self._look_for_leaks(member, request, answer)
                return answer

    def _look_for_leaks(self, member, request, answer):
        """A reason may repeat a word of the query, which the member typed. Nothing else may."""
        shown = repr(answer)
        for mark in set(MARK.findall(shown)):
            if not self.sent[mark].is_for(member):
                is_typed = mark in MARK.findall(getattr(request, "query", ""))
                is_echo = is_typed and mark not in MARK.findall(repr(replace(answer, reasons=())))
                self.count("reasons that repeat the query" if is_echo else FAULTS[3])
                if not is_echo:
                    print(f"{member.name} was shown {mark} for {request}: {shown}", flush=True)


@contextmanager
def balancer(address, backends):
    """Passes each connection to the next server, as a TCP load balancer does."""

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65_536):
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
        source.close()

    def accept(listener):
        with suppress(OSError):
            for backend in itertools.cycle(backends):
                near, far = listener.accept()[0], socket.create_connection(_split(backend))
                for ends in ((near, far), (far, near)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=pump, args=ends, daemon=True).start()

    with socket.create_server(_split(address)) as listener:
        threading.Thread(target=accept, args=(listener,), daemon=True).start()
        yield


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def _split(address):
    host, _, port = address.partition(":")
    return host, int(port)


def serve(servers, settings, address):
    """Sets the servers up as docs/scaling.md says. Returns where each listens."""
    listens = [free_address() for _ in servers]
    for server, listen in zip(servers, listens, strict=True):
        server.configure(settings)
        for name in ("XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"):
            server.environment[name] = str(server.home / "xdg")
        if server is not servers[0]:
            homes.folder(server.home, "keys")
            for path in certificates.files(servers[0].home):
                shutil.copy(path, server.home / "keys")
        server.text("setup", "team", "--listen", listen, "--address", address, "-y")
    return listens


def enrol(home, address, size):
    pin = certificates.fingerprint(certificates.files(home)[0].read_bytes())
    card = certificates.card_for(address, pin)
    with closing(Peer(home, homes.AUTHORITY)) as owner:
        for number in range(size):
            name = f"member{number}"
            invited = InviteRequest(name=name, role=Role.WRITER, token=True)
            token = owner.call(TeamService.add_member, invited).secret
            owner.call(TeamService.grant, AccessRequest(name=name, container=group_of(number)))
            yield Member(number, home, replace(card, member=name, token=token))


def run(trial, members, faults, writes):
    with ThreadPoolExecutor(len(members)) as pool:
        working = [pool.submit(trial.work, each) for each in members]
        try:
            for name, fault in (*faults, ("", None)):
                due = len(trial.acknowledged) + writes
                while len(trial.acknowledged) < due and not any(each.done() for each in working):
                    time.sleep(0.02)
                if fault:
                    fault()
                    trial.count(name)
                    print(f"{name}: after {len(trial.acknowledged)} writes", flush=True)
        finally:
            trial.is_over = True
    for each in working:
        each.result()


def kill(server, service):
    launch.ensure(server.home, service, PATIENCE_SECONDS)
    server.kill(service)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--members", type=int, default=50)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--writes", type=int, default=40)
    parser.add_argument("--words-only", action="store_true", help="gates without models")
    given, trial, address = parser.parse_args(), Trial(), free_address()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = stack.enter_context(postgresql_server.running(fsync="on"))
        url = stack.enter_context(database.database())
        servers = [stack.enter_context(installed(folder / name)) for name in "ab"]
        listens = serve(servers, in_database(url) + WORDS_ONLY * given.words_only, address)
        assert all(config.database(each.home).url for each in servers)
        stack.enter_context(balancer(address, listens))
        members = list(enrol(servers[0].home, address, given.members))
        for each in servers:
            with each.client() as owner:
                eventually(lambda c=owner: not c.status().services[homes.GATE].progress, 600)
        faults = [
            ("kills of an authority", partial(kill, servers[0], homes.AUTHORITY)),
            ("kills of a gate", partial(kill, servers[1], homes.GATE)),
            ("restarts of the database", database.restart),
            ("kills of an authority", partial(kill, servers[1], homes.AUTHORITY)),
            ("kills of a gate", partial(kill, servers[0], homes.GATE)),
        ]
        run(trial, members, faults * given.rounds, given.writes)
        trial.audit(servers[0].home)
        with postgresql.connect(url, "bench") as connection:
            for table in ("records", "passages", "vectors", "unembedded"):
                ((rows,),) = connection.execute(f"SELECT count(*) FROM firsthand_gate.{table}")
                trial.count(f"rows of the gates' {table}", rows)
    for name, count in trial.counts.items():
        print(f"{name:52}{count:8,}")
    raise SystemExit(any(trial.counts[each] for each in FAULTS))


if __name__ == "__main__":
    main()
