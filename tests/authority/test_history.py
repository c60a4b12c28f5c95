"""Random histories, held against a model that is too simple to be wrong."""

from itertools import groupby

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from firsthand.errors import BadInput, NotFound, Refused
from tests.authority.fixture import day, fresh

SERVICES = ("billing", "ledger")
HOSTS = ("atlas", "borg", "cleo")
MONTHS = range(1, 6)
LATER = day("2100-01-01")
services, hosts, months = (st.sampled_from(each) for each in (SERVICES, HOSTS, MONTHS))
relations = st.sampled_from(("deployed_on", "uses"))
picks = st.integers(0, 50)


def date(month):
    return f"2026-{month:02}-01"


def history(authority):
    """What is known, without the ids, which belong to one store."""
    memories = {each.id: each for each in authority.everything()}
    return sorted(
        (
            each.text,
            str(each.valid_from),
            str(each.valid_to),
            each.source_count,
            memories[each.superseded_by].text if each.superseded_by else "",
            sorted(memories[other].text for other in each.conflicts),
        )
        for each in memories.values()
    )


class Machine(RuleBasedStateMachine):
    def __init__(self, database):
        super().__init__()
        self._opened = fresh(database)
        self.authority = self._opened.__enter__()
        self.mirror, self.cursor = {}, None

    def teardown(self):
        self._opened.__exit__(None, None, None)

    @invariant()
    def the_feed_gives_its_follower_every_change(self):
        page = self.authority.changes(self.cursor)
        self.cursor = page.cursor
        self.mirror.update((each.memory.id, each.memory) for each in page.memories)
        for removed in page.removed:
            self.mirror.pop(removed, None)
        assert self.mirror == {each.id: each for each in self.authority.everything()}


class Arrivals(Machine):
    """The model: the latest statements of an exclusive relation hold, and all of any other."""

    def __init__(self, database):
        super().__init__(database)
        self.said = []
        self.exclusive = {"deployed_on"}

    @rule(service=services, relation=relations, host=hosts, month=months)
    def say(self, service, relation, host, month):
        self.said.append((service, relation, host, month))
        self.authority.relate(service, relation, host, date(month))

    @rule()
    def toggle_exclusive(self):
        self.authority.correct("undo" if "uses" in self.exclusive else "mark_exclusive", "uses")
        self.exclusive ^= {"uses"}

    @invariant()
    def the_model_agrees_on_every_date(self):
        memories = self.authority.everything()
        for month in MONTHS:
            expected = set()
            so_far = sorted(each for each in self.said if each[3] <= month)
            for (_, relation), line in groupby(so_far, key=lambda each: each[:2]):
                line = list(line)
                since = max(each[3] for each in line) if relation in self.exclusive else 0
                expected |= {" ".join(each[:3]) for each in line if each[3] >= since}
            then = day(date(month))
            holding = [
                it for it in memories if it.valid_from <= then and (it.valid_to or LATER) > then
            ]
            assert sorted(each.text for each in holding) == sorted(expected)
        assert sum(each.source_count for each in memories) == len(self.said)

    @precondition(lambda self: len(self.said) > 3)
    @rule(shuffler=st.randoms(use_true_random=False))
    def any_order_gives_the_same_history(self, shuffler):
        with fresh() as other:
            if "uses" in self.exclusive:
                other.correct("mark_exclusive", "uses")
            for *relation, month in shuffler.sample(self.said, len(self.said)):
                other.relate(*relation, date(month))
            assert history(other) == history(self.authority)


class Corrections(Machine):
    """The model: a stack of states, of which undo gives back the one below."""

    def __init__(self, database):
        super().__init__(database)
        self.stack = []
        self.beliefs = []
        for month, service in enumerate(SERVICES * 2, 1):
            self.authority.relate(service, "deployed_on", HOSTS[month % 3], date(month))

    def state(self):
        # An undone replacement stays on record, invalidated.
        memories = [each for each in self.authority.everything() if not each.invalidated]
        return memories, self.authority.list_entities(), self.authority.review_queue()

    def dates(self, **asked):
        memories = self.authority.everything(**asked)
        return [(it.id, it.valid_from, it.valid_to, it.invalidated) for it in memories]

    def pick(self, number):
        memories = self.authority.everything()
        return sorted(memories, key=lambda each: each.recorded_at)[number % len(memories)].id

    def amend(self, action, target, **fields):
        before = self.state()
        try:
            self.stack.append((self.authority.correct(action, target, **fields).id, before))
        except (BadInput, NotFound, Refused):
            assert self.state() == before
        self.beliefs.append((self.authority.now.isoformat(), self.dates()))

    @rule(service=services, relation=relations, host=hosts, month=months, old=st.none() | picks)
    def say(self, service, relation, host, month, old):
        replaced = "" if old is None else self.pick(old)
        try:
            self.authority.relate(service, relation, host, date(month), supersedes=replaced)
        except BadInput:
            return
        self.stack.clear()

    @rule(action=st.sampled_from(("invalidate", "confirm", "settle", "keep_both")), memory=picks)
    def judge(self, action, memory):
        self.amend(action, self.pick(memory))

    @rule(action=st.sampled_from(("replace", "settle")), memory=picks, other=picks)
    def oppose(self, action, memory, other):
        self.amend(action, self.pick(memory), other=self.pick(other))

    @rule(memory=picks, host=hosts, month=months)
    def replace(self, memory, host, month):
        self.amend("replace", self.pick(memory), text=f"Now {host}.", valid_from=date(month))

    @rule(memory=picks, field=st.sampled_from(("valid_from", "valid_to")), month=months)
    def redate(self, memory, field, month):
        self.amend("redate", self.pick(memory), **{field: date(month)})

    @rule(
        action=st.sampled_from(("merge", "split", "add_alias", "remove_alias")),
        names=st.sampled_from([SERVICES, SERVICES[::-1], HOSTS[:2], ("billing", "books")]),
    )
    def regroup(self, action, names):
        self.amend(action, names[0], alias=names[1], other=names[1])

    @rule()
    def mark_exclusive(self):
        self.amend("mark_exclusive", "uses")

    @precondition(lambda self: self.stack)
    @rule()
    def undo_restores_the_state_before(self):
        correction, before = self.stack.pop()
        self.authority.correct("undo", correction)
        assert self.state() == before

    @invariant()
    def nothing_ends_before_it_starts(self):
        assert all(start <= (end or LATER) for _, start, end, _ in self.dates())

    def teardown(self):
        for known_at, dates in self.beliefs:
            assert self.dates(known_at=known_at) == dates
        # An import derives everything afresh, so it checks what was derived step by step.
        with fresh() as other:
            other.now = self.authority.now
            other.imported(self.authority.exported())
            assert other.everything() == self.authority.everything()
        while self.stack:
            self.undo_restores_the_state_before()
        super().teardown()


@pytest.mark.parametrize("machine", [Arrivals, Corrections])
def test_a_random_history_agrees_with_its_model(machine, database):
    # A step takes several times longer on PostgreSQL.
    limits = settings(max_examples=6 if database else 20, stateful_step_count=25)
    run_state_machine_as_test(lambda: machine(database), settings=limits)
