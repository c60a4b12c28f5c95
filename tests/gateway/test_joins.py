"""Memory meets code: anchors, staleness, remembered sections, and one path across both."""

import os
import shutil
import signal
from functools import partial

import pytest

from firsthand.home import AUTHORITY, INDEXER
from firsthand.process import launch
from tests.harness import commit, eventually, git, installed, write
from tests.transcripts import Claude

PRICES = """\
def round_half_even(cents):
    return round(cents, 0)


def total(items):
    return round_half_even(sum(items))


class Cart:
    def checkout(self):
        return total([]), "done"
"""
CHANGED = PRICES.replace("round(cents, 0)", "int(cents + 0.5)")
REFORMATTED = "# Money.\n\n\n" + PRICES.replace('"done"', "'done'").replace(
    "round(cents, 0)", "round(\n        cents,  # whole\n        0,\n    )"
)
DECISION = "Invoice amounts use banker's rounding, because the auditors require it."
QUESTION = "Why do invoice amounts use banker's rounding?"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("home")) as firsthand:
        firsthand.text("up")
        yield firsthand


@pytest.fixture
def repo(tmp_path):
    commit(tmp_path, {"prices.py": PRICES}, f"Start {tmp_path.name}")
    return tmp_path


@pytest.fixture
def client(site, repo):
    with site.client(repo) as client:
        list(client.index())
        yield client


def decide(client, text=DECISION, **options):
    return client.remember(text, kind="decision", scope="container", **options).id


def remembered(ask):
    """On a busy machine an answer may leave before memory has replied, and then says so."""
    answer = eventually(lambda: (a := ask()) and "down or slow" not in " ".join(a.notes) and a)
    return [(each.id, each.about) for each in answer.remembered]


def test_changed_code_lowers_a_verdict_until_it_is_confirmed(client, repo):
    memory = decide(client, about="round_half_even")
    write(repo, {"prices.py": REFORMATTED})
    assert client.recall(QUESTION).verdict == "STRONG"

    git(repo, "switch", "--create", "simpler")
    write(repo, {"prices.py": CHANGED})
    lowered = client.recall(QUESTION)
    assert (lowered.verdict, lowered.memory, lowered.leads[0].id) == ("WEAK", None, memory)
    assert "round_half_even" in lowered.reasons[0] and "uncommitted" in lowered.reasons[0]
    sha = commit(repo, {})
    assert sha[:7] in client.recall(QUESTION).reasons[0]
    assert sha[:7] in client.context(QUESTION).reasons[0]
    assert sha[:7] in client.ask(QUESTION).reasons[0]
    (stale,) = client.stale_memories().memories
    assert (stale.memory.id, stale.lowered) == (memory, True)

    confirmed = client.correct("confirm", id=memory)
    for branch in ("simpler", "main", "simpler"):
        git(repo, "switch", branch)
        assert client.recall(QUESTION).verdict == "STRONG"
    client.correct("undo", id=confirmed.id)
    assert client.recall(QUESTION).verdict == "WEAK"


def test_a_renamed_file_changes_nothing_and_a_removed_function_does(client, repo):
    memory = decide(client, about="prices.round_half_even")
    git(repo, "mv", "prices.py", "money.py")
    assert client.recall(QUESTION).verdict == "STRONG"
    assert remembered(lambda: client.defs("round_half_even")) == [(memory, "money.round_half_even")]
    write(repo, {"money.py": "def total(items):\n    return sum(items)\n"})
    assert client.recall(QUESTION).verdict == "WEAK"


@pytest.mark.parametrize(
    ("text", "about"), [(DECISION, "file:prices.py"), (f"{DECISION} See round_half_even.", ())]
)
def test_inferred_and_whole_file_anchors_only_warn(client, repo, text, about):
    decide(client, text, about=about)
    write(repo, {"prices.py": CHANGED})
    answer = client.recall(QUESTION)
    assert answer.verdict == "STRONG"
    assert "may be stale" in answer.reasons[0]


def test_a_repository_that_is_not_here_is_unchecked(site, client, repo):
    client.remember("Carts expire after nine days of inactivity.", about="Cart")
    shutil.rmtree(repo)
    answer = site.client().recall("When do inactive carts expire?")
    assert "unchecked" in answer.reasons[0] and "not on this machine" in answer.reasons[0]


def test_a_bad_about_costs_the_anchor_and_not_the_memory(client):
    stored = client.remember(DECISION, scope="container", about="round_half_evn")
    assert "round_half_even" in stored.notes[-1]
    assert client.get_memory(stored.id).memory.anchors == ()


def test_code_answers_show_current_decisions_and_outlast_memory(site, client, repo):
    old = decide(client, "Checkout is synchronous.", about="Cart", valid_from="2025-01-01")
    new = decide(client, "Checkout must never block.", about="Cart", supersedes=old)
    fix = client.remember("Checkout was slow once.", kind="fix", scope="container", about="Cart").id
    for ask in (client.defs, client.impact, client.intent):
        shown = remembered(lambda ask=ask: ask("checkout"))
        assert shown == [(new, "prices.Cart"), (fix, "prices.Cart")]
    assert remembered(lambda: client.defs("total")) == []
    assert "Remembered (from memory" in site.text("defs", "Cart", cwd=repo)

    authority = launch.running(site.home, AUTHORITY).pid
    os.kill(authority, signal.SIGSTOP)
    try:
        answer = client.defs("Cart")
    finally:
        os.kill(authority, signal.SIGCONT)
    assert answer.results and "down or slow" in answer.notes[-1]


def test_a_memory_stored_before_the_index_is_anchored_later(site, repo):
    client = site.client(repo)
    memory = decide(client, "round_half_even stays, because the auditors require it.")
    assert client.get_memory(memory).memory.anchors == ()
    write(repo, {"prices.py": CHANGED})
    list(client.index())
    assert eventually(lambda: client.defs("round_half_even").remembered)[0].id == memory
    assert [each.memory.id for each in client.stale_memories().memories] == [memory]


def test_a_code_answer_leaves_out_a_proposal_until_it_is_confirmed(
    site, client, repo, tmp_path_factory
):
    log = Claude(cwd=repo).user("Never call round_half_even on a float.").agent("Understood.")
    site.text("ingest", log.save(tmp_path_factory.mktemp("logs") / "a.jsonl"))
    (proposal,) = (it for it in client.list_memories().memories if it.tentative)
    ask = partial(client.defs, "round_half_even")
    eventually(lambda: ask() and client.get_memory(proposal.id).memory.anchors)
    assert remembered(ask) == []
    client.correct("confirm", proposal.id)
    assert [each for each, _ in remembered(ask)] == [proposal.id]


def test_an_anchor_that_missed_the_indexer_gets_its_fingerprint_unasked(site, client):
    indexer = launch.running(site.home, INDEXER).pid
    os.kill(indexer, signal.SIGSTOP)
    try:
        memory = decide(client, about="total")
    finally:
        os.kill(indexer, signal.SIGCONT)
    eventually(lambda: any(each.fingerprints for each in client.get_memory(memory).memory.anchors))
    assert remembered(lambda: client.defs("total")) == [(memory, "prices.total")]


def test_an_edit_made_before_a_late_anchor_lowers_the_verdict(site, client, repo):
    indexer = launch.running(site.home, INDEXER).pid
    os.kill(indexer, signal.SIGSTOP)
    try:
        memory = decide(client, about="round_half_even")
        write(repo, {"prices.py": CHANGED})
    finally:
        os.kill(indexer, signal.SIGCONT)
    eventually(lambda: any(each.fingerprints for each in client.get_memory(memory).memory.anchors))
    assert client.recall(QUESTION).verdict == "WEAK"
    client.correct("confirm", id=memory)
    assert client.recall(QUESTION).verdict == "STRONG"


def test_one_path_leads_from_an_entity_through_a_memory_into_the_code(client, repo):
    memory = decide(client, subject="service:invoicing", about="total")
    there = client.path("entity:invoicing", target="round_half_even")
    assert [(edge.domain, edge.target) for edge in there.edges] == [
        ("memory", "entity:invoicing"),
        ("link", "prices.total"),
        ("code", "prices.round_half_even"),
    ]
    assert there.edges[there.weakest].confidence == min(edge.confidence for edge in there.edges)
    back = client.path("round_half_even", target="entity:invoicing")
    assert (back.edges, back.nodes) == (there.edges[::-1], there.nodes[::-1])

    other = decide(client, "Checkout must never block.", about="Cart.checkout")
    between = client.path(f"memory:{memory}", target=f"memory:{other}")
    assert [edge.domain for edge in between.edges] == ["link", "code", "link"]
    for narrower in ({"domains": ["code", "memory"]}, {"as_of": "2020-01-01"}):
        assert client.path("entity:invoicing", target="total", **narrower).edges == ()
    assert client.get_entity("invoicing").checkouts == (str(repo),)
