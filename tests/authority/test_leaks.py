"""After each random step, no RPC gives a caller text that they may not see, or that was purged.

It calls every RPC that the authority and the gate serve, with requests made from their fields, so a
new one is covered unless it is excused below. Odd seeds run on PostgreSQL too, and
`LEAK_SEEDS=100` runs more lives than CI does.
"""

import os
import re
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import fields

from firsthand import home as homes
from firsthand.errors import FirsthandError
from firsthand.rpc import server
from firsthand.rpc.methods import Download
from firsthand_authority import server as authority_server
from firsthand_gate import server as gate_server
from tests.authority.fixture import Authority
from tests.authority.leak_model import TOPIC, WORD, Life, words
from tests.authority.test_history import history
from tests.gate.fixture import WORDS_ONLY

STEPS = 45
SEEDS = range(int(os.environ.get("LEAK_SEEDS", "3")))
# The model makes these calls itself, and their answers are checked as its steps'.
WRITES = {"Remember", "AddEpisodes", "Correct", "Backup", "Restore", "Import", "Purge"}
OF_A_TEAM = ("TeamService", "MembershipService")
# These cover every scope by design, so they are checked only for what was purged.
EVERY_SCOPE = {"Changes", "Export"}
# These are called and checked too, but need never show a stored text.
WITHOUT_TEXT = {
    # Without models, the gate has no verdict for one and no vectors for the other.
    "Brief",
    "Compare",
    "AdoptTexts",
    "ListAdopted",
    "CheckStore",
    "Evaluate",
    "GetRepository",
    "LaterThatDay",
    "ReportConflict",
    "SweepCache",
}


@contextmanager
def serving(home, database):
    """The authority, and every handler of it and of a gate that follows it."""
    home.mkdir(parents=True)
    (home / "config.toml").write_text(WORDS_ONLY)
    with closing(Authority(home, database=database)) as authority:
        own = authority_server.handlers(home, authority.store)
        # tests/team asks these, since this store is no team's.
        own = [it for it in own if not it.method.service.endswith(OF_A_TEAM)]
        with server.listening(home, homes.AUTHORITY, server.Service(own)):
            with gate_server.opened(home) as gate:
                yield (
                    authority,
                    [it for it in (*own, *gate.handlers) if it.method.name not in WRITES],
                )
            # A write ends the stopped gate's long poll.
            authority.remember("The gate has stopped.")


def request_for(method, life, who):
    """Fills some text fields with things to ask about, and any switch at random."""
    chance, item = life.chance, life.chance.choice(life.past)
    word = min(item.words)
    entity = chance.choice([TOPIC, TOPIC, f"{word} box"])
    probes = {"query": chance.choice([TOPIC, f"{TOPIC} needs {word}"]), "entity": entity}
    probes |= {"as_of": "2026-02-15", "known_at": "2026-06-16"}
    given = {"caller": life.caller(who), "user": "", "container": who.container, "repo": ""}
    values = {}
    for position, each in enumerate(fields(method.request)):
        if each.name in given:
            values[each.name] = given[each.name]
        elif each.default is False:
            values[each.name] = chance.random() < 0.5
        # The first fields are most often the ones that are required.
        elif type(each.default) is str and chance.random() < (0.8, 0.4, 0.15)[min(position, 2)]:
            values[each.name] = probes.get(each.name) or chance.choice([item.id, item.id, entity])
    return method.request(**values)


def answer(handler, request):
    try:
        given = handler.function(request)
        return repr(list(given) if isinstance(handler.method, Download) else given)
    except FirsthandError as error:
        return str(error)


def found(text):
    return set(re.findall(WORD, text))


def check_every_rpc(life, handlers, showed):
    # One that has shown no text yet is asked more often.
    unproven = [
        it for it in handlers if not showed[it.method.name] and it.method.name not in WITHOUT_TEXT
    ]
    for handler in handlers * 2 + unproven * 5:
        who, name = life.someone(), handler.method.name
        request = request_for(handler.method, life, who)
        allowed = words(life.state.items if name in EVERY_SCOPE else life.state.visible(who))
        # An answer may repeat the question.
        seen = found(answer(handler, request)) - found(repr(request))
        assert seen <= allowed, (life.seed, name, request)
        showed[name] += bool(seen)


def check_nothing_is_lost_or_left(life):
    who, authority = life.someone(), life.authority
    authority.repository = life.caller(who).repository
    listed = found(repr(authority.everything(user=who.user, container=who.container)))
    sure = {item for item in life.state.visible(who) if item.id[0] == "m"} - life.doubtful
    assert words(sure) <= listed <= words(life.state.visible(who)), life.seed
    # test_purge.py looks into PostgreSQL's files, which takes a checkpoint each time.
    files = authority.store.folder.glob("memory.*")
    on_disk = found("".join(each.read_bytes().decode("latin-1") for each in files))
    assert on_disk <= words(life.state.items), life.seed


def live(seed, folder, database, showed):
    with (
        serving(folder / "one", database) as (authority, handlers),
        closing(Authority(folder / "two")) as two,
    ):
        life = Life(authority, seed)
        for _ in range(STEPS):
            before = life.state
            who, answered = life.step()
            allowed = words(before.visible(who) + life.state.visible(who))
            assert found(repr(answered)) <= allowed, seed
            if life.past:
                check_every_rpc(life, handlers, showed)
                check_nothing_is_lost_or_left(life)
        # What was derived step by step is what the record gives when derived at once.
        two.imported(authority.exported())
        two.now, two.repository = authority.now, authority.repository
        assert history(two) == history(authority), seed


def test_nothing_leaks_and_nothing_is_lost(home, postgres):
    showed = Counter()
    for seed in SEEDS:
        live(seed, home / str(seed), "", showed)
    for seed in SEEDS[1::2]:
        with postgres.database() as database:
            live(seed, home / f"{seed}-postgresql", database, showed)
    # An RPC that never showed any text was not asked properly, and so was not tested.
    silent = {name for name, times in showed.items() if not times} - WITHOUT_TEXT
    assert not silent, "Teach `request_for` to ask these, or list them in WITHOUT_TEXT."
