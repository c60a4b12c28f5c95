"""The leak test, through a team's port: every RPC, as each role, removed, and with no token.

A random life begins as one machine's store, and becomes a team's. Members then write through the
port while grants come and go, and every request lies about who sends it. Odd seeds run on
PostgreSQL, and `LEAK_SEEDS=100` runs more lives than CI does.
"""

import os
from collections import Counter
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from datetime import timedelta

from firsthand.errors import BadInput, Denied, FirsthandError, NotFound, Refused, Unauthenticated
from firsthand.messages.feed import FeedCursor
from firsthand.messages.public import INTERNAL, METHODS
from firsthand.messages.store import PurgeRequest
from firsthand.messages.team import ReadAuditRequest, TeamService
from firsthand.rpc.methods import Download, Upload
from tests.authority.fixture import Authority
from tests.authority.leak_model import ROOTS, STEPS, Life, Who, words
from tests.authority.test_history import history
from tests.authority.test_leaks import WITHOUT_TEXT, found, request_for
from tests.team.fixture import OWNER, serving

SEEDS = range(int(os.environ.get("LEAK_SEEDS", "2")))
STEPS_ALONE, STEPS_TOGETHER = 14, 30
ASKED_EVERY = 6
EVERY = (*METHODS, *INTERNAL)
ROLES = {"ann": "admin", "bob": "writer", "cyd": "writer", "dee": "reader", "eve": "admin"}
# Spelt out here, so that a change to a role in proto/ has to be made twice.
READS = """Anchored Ask Brief Browse Compare Context Describe Episodes Evaluate ExportOwn GetEntity
    GetMembership GetMemory GetRepository LaterThatDay ListAdopted ListCorrections ListEntities
    ListMemories MemoryEdges MemoryPath Recall ReviewQueue SweepCache"""
ADMINS_READS = "CheckStore Export ListMembers ReadAudit"
MAY = {"reader": {*READS.split(), "Leave", "PurgeOwn", "RotateToken"}}
MAY["writer"] = MAY["reader"] | {
    *["AddEpisodes", "AdoptTexts", "AttachAnchors", "Correct", "Remember", "Share"]
}
MAY["admin"] = MAY["writer"] | {
    *ADMINS_READS.split(),
    *["AddMember", "Backup", "Grant", "Import", "InviteMember", "OpenContainer", "Purge"],
    *["RemoveMember", "Restore", "Revoke"],
}
ASKED = [it for it in EVERY if it.name in {*READS.split(), *ADMINS_READS.split(), "AttachAnchors"}]
SILENT = WITHOUT_TEXT | {"Describe", "GetMembership", "ListMembers", "ReadAudit"}
LAVISH = "requests_per_minute = 1_000_000\nfailures_per_minute = 1_000_000"


def send(holder, method, request):
    """The answer or the error, whichever comes."""
    try:
        if isinstance(method, Download):
            return list(holder.download(method, request))
        if isinstance(method, Upload):
            return holder.upload(method, [request])
        return holder.call(method, request)
    except FirsthandError as error:
        return error


def test_every_rpc_that_memory_serves_declares_its_role():
    served = [it for it in EVERY if it.served_by in ("memory-authority", "recall-gate")]
    assert [it.name for it in served if not it.role] == []


def test_each_rpc_admits_exactly_its_roles(home):
    with serving(home, LAVISH, with_gate=True) as team:
        team.owner.remember("The nightly needs zq0001x.", scope="user")
        team.found()
        removed = team.add("gone", "admin")
        assert removed.get_membership().name == "gone"
        team.change(TeamService.remove_member, "gone")
        for stranger in (removed, team.holder(""), team.holder("fht_guess")):
            for method in EVERY:
                assert type(send(stranger, method, method.request())) is Unauthenticated, method
        for role, may in MAY.items():
            holder = team.add(role, role)
            for method in (it for it in EVERY if it is not TeamService.join):
                asker = team.further(role) if method.name in ("Leave", "RotateToken") else holder
                answer = send(asker, method, method.request())
                assert isinstance(answer, Denied) == (method.name not in may), (role, method.name)
                assert type(answer) not in (Unauthenticated, FirsthandError), (role, method.name)
                assert bool(found(repr(answer))) == ((role, method.name) == ("admin", "Export"))


@dataclass
class TeamLife(Life):
    team: object = None
    holders: dict = field(default_factory=dict)
    # Each restricted container's members. A restore leaves them as they are.
    granted: dict = field(default_factory=dict)
    # What came from a transcript, directly or by corrections.
    overheard: set = field(default_factory=set)
    asking: str = ""

    def someone(self):
        who = super().someone()
        return replace(who, user=self.chance.choice([*ROLES, "bob"])) if self.holders else who

    def visible(self, who):
        group = {who.audience("container")} if who.container else self.state.group(who.repository)
        is_shut = any(who.user not in self.granted.get(each, ROLES) for each in group)
        return [it for it in self.state.visible(who) if not (is_shut and it.audience in group)]

    def some(self, prefix):
        """As it is now, since it may have moved."""
        self.last = item = super().some(prefix)
        return next((it for it in self.state.items if it.id == item.id), item)

    def step_alone(self):
        before, self.last = len(self.past), None
        self.step({Life.remember: 3, Life.ingest: 3, Life.correct: 4, Life.join_or_split: 1})
        new = [item.id for item in self.past[before:]]
        if new and (new[0][0] == "e" or (self.last and self.last.id in self.overheard)):
            self.overheard.update(new)

    def found_team(self):
        self.team.found()
        self.move([it for it in self.state.items if it.id in self.overheard], "global", "user ann")
        for item in self.state.items:
            if item.audience in (*ROOTS, "container team"):
                self.granted[item.audience] = {OWNER}
        self.holders = {name: self.team.add(name, ROLES[name]) for name in ROLES if name != OWNER}
        self.holders[OWNER] = self.team.further(OWNER)
        self.authority.call, self.locally = self.through_the_port, self.authority.call

    def move(self, items, old, new):
        moved = {item for item in items if item.audience == old}
        items = self.state.items - moved | {replace(item, audience=new) for item in moved}
        self.state = replace(self.state, items=items)

    def through_the_port(self, method, request, timeout=None):
        if not self.asking or method.role not in ("reader", "writer"):
            return self.locally(method, request)
        self.authority.now += timedelta(seconds=1)
        holder = self.holders[self.asking]
        holder.repository = self.authority.repository
        return holder.call(method, request)

    def step_together(self):
        who = self.someone()
        self.authority.repository, self.asking = self.caller(who).repository, who.user
        (action,) = self.chance.choices(list(TOGETHER), list(TOGETHER.values()))
        named = {"user": self.chance.choice(["", *ROLES]), "container": who.container}
        try:
            return who, action(self, who, named)
        except (BadInput, NotFound, Refused) as refusal:
            return who, str(refusal)
        finally:
            self.asking = ""

    def change_access(self, who, _named):
        group = {who.audience("container")} if who.container else self.state.group(who.repository)
        if not group:
            return
        place = {"container": who.container} if who.container else {}
        method = self.chance.choice(
            [TeamService.grant] * 3 + [TeamService.revoke, TeamService.open_container]
        )
        self.team.change(method, who.user, **(place or {"repository": self.authority.repository}))
        for each in group:
            if method is TeamService.grant:
                self.granted.setdefault(each, set()).add(who.user)
            elif method is TeamService.revoke:
                self.granted.get(each, set()).discard(who.user)
            else:
                self.granted.pop(each, None)

    def share(self, who, _named):
        item = self.some("e_")
        done = self.holders[who.user].share(item.id)
        going = [it for it in self.state.items if item.id in (it.id, it.parent) and it.id[0] != "c"]
        self.move(going, who.audience("user"), "global")
        return done

    def purge_own(self, who, _named):
        word, own = min(self.some("").words), who.audience("user")
        done = self.holders[who.user].call(TeamService.purge_own, PurgeRequest(containing=word))
        self.forget({it for it in self.state.items if word in it.words and it.audience == own})
        return done


TOGETHER = {
    **{
        it: weight
        for it, weight in STEPS.items()
        if it not in (Life.damage_and_restore, Life.import_)
    },
    Life.purge: 1,
    TeamLife.change_access: 6,
    TeamLife.share: 3,
    TeamLife.purge_own: 3,
}


def check_rpcs(life, methods, showed):
    # One that has shown no text yet is asked more often.
    unproven = [it for it in ASKED if not showed[it.name] and it.name not in SILENT]
    for method in methods + unproven * (20 // (len(unproven) or 1) + 1):
        who = life.someone()
        claimed = Who(life.chance.choice([*ROLES]), who.repository, who.container)
        request = request_for(method, life, claimed)
        if hasattr(request, "user"):
            request = replace(request, user=life.chance.choice(["", *ROLES]))
        allowed = life.visible(who) if method.name in MAY[ROLES[who.user]] else []
        if method.name == "Export" and ROLES[who.user] == "admin":
            allowed = life.state.items
        seen = found(repr(send(life.holders[who.user], method, request))) - found(repr(request))
        assert seen <= words(allowed), (life.seed, who, method.name, request)
        showed[method.name] += bool(seen)


def check_nothing_is_lost(life):
    who = life.someone()
    holder = life.holders[who.user]
    holder.repository = life.caller(who).repository
    listed = found(repr(holder.list_memories(history=True, limit=1000, container=who.container)))
    assert words(it for it in life.visible(who) if it.id[0] == "m") <= listed, (life.seed, who)


class Mirror:
    """A follower of the feed that goes on after a member's purge, as gates in PostgreSQL do."""

    def __init__(self, authority):
        self.authority, self.cursor, self.held = authority, FeedCursor(), {}

    def follow(self):
        page = self.authority.changes(self.cursor, may_continue=True)
        assert not page.more
        if page.cursor.epoch != self.cursor.epoch and not page.continues:
            self.held = {}
        self.cursor = page.cursor
        self.held |= {each.memory.id: each for each in page.memories}
        self.held |= {each.episode.id: each for each in page.episodes}
        self.held = {key: each for key, each in self.held.items() if key not in page.removed}
        return self.held


def live(seed, team, other, showed):
    life, mirror = TeamLife(team.owner, seed, team=team), Mirror(team.owner)
    for _ in range(STEPS_ALONE):
        life.step_alone()
    life.found_team()
    for step in range(1, STEPS_TOGETHER + 1):
        before = replace(life, granted={it: {*names} for it, names in life.granted.items()})
        who, answered = life.step_together()
        assert found(repr(answered)) <= words(before.visible(who) + life.visible(who)), seed
        check_rpcs(life, ASKED if step % ASKED_EVERY == 0 else [], showed)
        check_nothing_is_lost(life)
        assert mirror.follow() == Mirror(team.owner).follow(), seed
    log = team.owner.call(TeamService.read_audit, ReadAuditRequest(limit=1000))
    assert log.entries
    assert not found(repr(log)), seed
    # After rows have moved, what is derived is still what the record gives.
    other.imported(team.owner.exported())
    other.now, other.repository = team.owner.now, None
    team.owner.repository = None
    assert history(other) == history(team.owner), seed


def test_nothing_crosses_a_scope_on_a_team(home, postgres):
    showed = Counter()
    for seed in SEEDS:
        with (
            postgres.database() if seed % 2 else nullcontext("") as database,
            serving(home / f"team{seed}", LAVISH, database=database, with_gate=True) as team,
            closing(Authority(home / f"other{seed}")) as other,
        ):
            live(seed, team, other, showed)
    # An RPC that never showed any text was not asked properly, and so was not tested.
    assert not {it.name for it in ASKED if not showed[it.name]} - SILENT
