"""A random life of one store, beside a model of which words each caller may see.

Every stored text holds a word of its own, such as `zq0007x`, so an answer can be searched for it.
"""

import random
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

from firsthand.errors import BadInput, NotFound, Refused
from firsthand.messages.common import Anchor, Caller, Repository
from firsthand.messages.memory import MemoryService, RememberRequest
from firsthand_authority.extraction import queue
from firsthand_authority.extraction.queue import Fact
from firsthand_authority.storage.sqlite import database as sqlite
from tests.authority.fixture import span

WORD = r"zq\d{4}x"
TOPIC = "nightly"
# The shop and its fork share a root commit.
ROOTS = {"shop": "root:aaa", "fork": "root:aaa", "blog": "root:bbb"}


@dataclass(frozen=True)
class Who:
    user: str
    repository: str
    container: str

    def audience(self, scope):
        container = f"container {self.container}" if self.container else self.repository
        return {"global": "global", "user": f"user {self.user}", "container": container}[scope]


@dataclass(frozen=True)
class Item:
    """Something stored: a memory, an episode, or a correction's reason."""

    id: str
    words: frozenset
    audience: str
    repository: str
    # The id of what it was learned from or said about, with which it is purged.
    parent: str = ""


@dataclass(frozen=True)
class State:
    items: frozenset = frozenset()
    purged: frozenset = frozenset()
    # (step, action, correction, repository, other), and the corrections that were undone.
    joins: frozenset = frozenset()
    undone: frozenset = frozenset()

    def group(self, repository):
        groups = {name: {name} for name in ROOTS}
        for _, action, made, one, other in sorted(self.joins):
            if made not in self.undone:
                united = groups[one] | groups[other] if action == "join" else groups[one] - {one}
                groups |= {one: {one}} | dict.fromkeys(united, united)
        return groups.get(repository, set())

    def visible(self, who):
        containers = {who.audience("container")} if who.container else self.group(who.repository)
        readable = {"global", who.audience("user"), *containers}
        return [item for item in self.items if item.audience in readable]


def words(items):
    return {word for item in items for word in item.words}


@dataclass
class Life:
    authority: object
    seed: int
    state: State = State()
    # Everything ever stored, to ask about.
    past: list = field(default_factory=list)
    backups: list = field(default_factory=list)
    exports: list = field(default_factory=list)
    # What an import may or may not have brought back, where a purge of its repository came between.
    doubtful: set = field(default_factory=set)
    numbers: count = field(default_factory=count)

    def __post_init__(self):
        self.chance = random.Random(self.seed)

    def someone(self):
        pick = self.chance.choice
        return Who(pick(["ann", "bob"]), pick([*ROOTS, *ROOTS, ""]), pick(["", "", "", "team"]))

    def checkout(self, name):
        """It may have gained another project as a remote, sent as old or new releases send it."""
        origin, further = (
            f"remote:example.org/{it}" for it in (name, self.chance.choice([*ROOTS]))
        )
        if self.chance.random() < 0.3:
            return Repository(aliases=(origin, further, ROOTS[name]), name=name)
        return Repository(aliases=(origin, ROOTS[name]), name=name, further_remotes=(further,))

    def caller(self, who):
        repository = self.checkout(who.repository) if who.repository else None
        return Caller(user=who.user, machine="laptop", repository=repository)

    def step(self, steps=None):
        """Takes one step as someone. Returns who, and what they were answered."""
        who = self.someone()
        self.authority.repository = self.caller(who).repository
        steps = steps or STEPS
        (action,) = self.chance.choices(list(steps), list(steps.values()))
        try:
            return who, action(self, who, {"user": who.user, "container": who.container})
        except (BadInput, NotFound, Refused) as refusal:
            return who, str(refusal)

    def word(self):
        return f"zq{next(self.numbers):04}x"

    def add(self, *fields):
        self.past.append(item := Item(fields[0], frozenset(fields[1]), *fields[2:]))
        self.state = replace(self.state, items=self.state.items | {item})

    def some(self, prefix):
        """Any item ever stored, whether or not the caller may see it."""
        found = [item for item in self.past if item.id.startswith(prefix)]
        if not found:
            raise NotFound("Nothing yet.")
        return self.chance.choice(found[-8:])

    def scope(self, who):
        return self.chance.choice(
            ["global", "user", *["container"] * 3 * bool(who.audience("container"))]
        )

    def remember(self, who, named):
        word, scope, here = self.word(), self.scope(who), self.authority.repository
        relation = self.chance.choice(
            [
                {"subject": TOPIC, "relation": "status", "object": word},
                {"subject": f"{word} box", "relation": "uses", "object": TOPIC},
                {"symptom": word, "anchors": (Anchor(repository=here, target=word, confidence=1),)},
            ]
        )
        request = RememberRequest(
            text=f"The {TOPIC} needs {word}.",
            scope=scope,
            valid_from=self.chance.choice(["", f"2026-0{self.chance.randint(1, 4)}-01"]),
            **relation,
            **named,
        )
        stored = self.authority.call(MemoryService.remember, request)
        self.add(stored.id, [word], who.audience(scope), who.repository)
        return stored

    def ingest(self, who, named):
        said, learned, scope = self.word(), self.word(), self.scope(who)
        place = {"scope": scope, "repository": self.authority.repository, "occurred_at": None}
        new = span(said, f"Talk of the {TOPIC}: {said}", conversation=self.word()[2:], **place)
        (episode,) = self.authority.add_episodes([replace(new, key=said[2:])], **named).ids
        self.add(episode, [said], who.audience(scope), who.repository)
        pending = queue.next_pending(self.authority.store)
        if self.chance.random() < 0.3:
            return queue.fail(self.authority.store, pending, f"It failed on {said}.")
        fact = Fact(text=f"The {TOPIC} taught {learned}.", quote=said, subject=f"{learned} box")
        (memory,) = self.authority.extract(fact, summary=f"About {said}").stored
        return self.add(memory, [learned], who.audience(scope), who.repository, episode)

    def correct(self, _who, named):
        old, reason, word = self.some("m_"), self.word(), self.word()
        action, fields = self.chance.choice(
            [
                ("replace", {"text": f"The {TOPIC} now needs {word}."}),
                ("redate", {"valid_from": "2025-12-01"}),
                *((each, {}) for each in ("invalidate", "confirm", "undo")),
            ]
        )
        kept = " ".join(self.inherited(old, named)) if action == "replace" else ""
        done = self.authority.correct(action, old.id, reason=reason, **fields, **named)
        self.add(done.id, [reason], old.audience, "", old.id)
        if action == "replace":
            carried = [each for each in words(self.past) if each in kept]
            self.add(done.memories[0].id, [word, *carried], old.audience, old.repository)
        return done

    def inherited(self, old, named):
        memory = self.authority.memory(old.id, **named)
        return memory.subject, memory.symptom

    def join_or_split(self, who, named):
        other, action = self.chance.choice([*ROOTS]), self.chance.choice(["join", "join", "split"])
        if self.state.joins and self.chance.random() < 0.4:
            made = self.chance.choice(sorted(self.state.joins))[2]
            done = self.authority.correct("undo", made, **named)
            self.state = replace(self.state, undone=self.state.undone | {made})
            return done
        here = self.authority.get_repository().repository
        target = f"example.org/{other}" if action == "join" else here.id if here else "r_"
        done = self.authority.correct(action, target, **named)
        logged = (next(self.numbers), action, done.id, who.repository, other)
        self.state = replace(self.state, joins=self.state.joins | {logged})
        return done

    def purge(self, who, _named):
        by, items = self.chance.choice(["id", "containing", "repository"]), self.state.items
        if by == "repository":
            self.authority.purge(repository=self.authority.repository)
            going = {it for it in items if it.repository in self.state.group(who.repository)}
        elif by == "id":
            self.authority.purge(id=(target := self.some(("m_", "e_"))).id)
            going = {it for it in items if target.id in (it.id, it.parent)}
        else:
            self.authority.purge(containing=(word := min(self.some("").words)))
            going = {it for it in items if word in it.words}
        self.forget(going, with_sources=by != "repository")

    def forget(self, going, *, with_sources=True):
        items = self.state.items
        if with_sources:
            # A memory's episode is emptied with it.
            going |= {
                it for it in items if it.id in {each.parent for each in going if each.id[0] == "m"}
            }
        going |= {
            it for it in items if it.id[0] == "c" and it.parent in {each.id for each in going}
        }
        self.state = replace(self.state, items=items - going, purged=self.state.purged | going)

    def back_up(self, _who, _named):
        self.backups.append((self.authority.backup().path, self.state))
        self.exports.append((self.authority.exported(), self.state))

    def restore(self, _who, _named):
        if self.backups:
            path, self.state = self.chance.choice(self.backups)
            self.authority.restore(path)

    def damage_and_restore(self, _who, _named):
        if self.past and isinstance(self.authority.store, sqlite.Store):
            with self.authority.store.closed():
                self.authority.store.path.write_bytes(b"\x01" * 5_000)
            assert self.authority.restore().lost == ""

    def import_(self, _who, _named):
        with suppress(IndexError):
            lines, then = self.chance.choice(self.exports)
            self.authority.imported(lines)
            now, back = self.state, then.items - self.state.items - self.state.purged
            self.doubtful |= back
            self.state = State(
                now.items | back, now.purged, now.joins | then.joins, now.undone | then.undone
            )


STEPS = {
    Life.remember: 8,
    Life.ingest: 3,
    Life.correct: 8,
    Life.join_or_split: 4,
    Life.purge: 3,
    Life.back_up: 2,
    Life.restore: 1,
    Life.damage_and_restore: 1,
    Life.import_: 1,
}
