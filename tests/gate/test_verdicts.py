"""The tests that need the real models. They share a file so that one process loads them."""

from dataclasses import replace

import pytest

from bench import gate_sets
from firsthand.messages.feed import FeedMemory
from firsthand.messages.lifecycle import ServiceState
from firsthand.messages.memory import Kind, Memory
from firsthand.messages.recall import (
    BriefRequest,
    CompareRequest,
    ComparisonService,
    GateCacheService,
    RecallService,
    SweepCacheRequest,
)
from firsthand.messages.store import PurgeRequest, PurgeService
from firsthand_gate import service
from firsthand_gate.answers import evaluation, recall
from firsthand_gate.models import sentence_transformers
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.index import Index
from firsthand_gate.replica.vector_cache import digest
from firsthand_gate.retrieval.readiness import prepare
from firsthand_gate.settings import Settings
from firsthand_gate.verdict import conflicts
from tests.authority.fixture import BLOG, SHOP, span
from tests.gate.fixture import running
from tests.harness import eventually
from tests.model_server import failure, model_server

FIX = (
    "The nightly export timed out because it loaded every invoice into memory at once. "
    "Stream the rows in batches."
)


@pytest.fixture(scope="module")
def index():
    return Index(Catalog(), models=sentence_transformers.load(Settings()))


@pytest.fixture
def embedded(monkeypatch):
    """Every text that an embedder is given from now on."""
    texts, embed = [], sentence_transformers.LocalEmbedder.embed
    monkeypatch.setattr(
        sentence_transformers.LocalEmbedder,
        "embed",
        lambda self, given, **options: texts.extend(given) or embed(self, given, **options),
    )
    return texts


def test_the_three_verdicts_in_a_store_of_one(memory):
    stored = memory.add(FIX, kind="fix")
    other_words = "overnight invoice dump hits a timeout and uses too much RAM"
    assert memory.given(other_words) == ("STRONG", [stored])
    assert memory.given("nightly export writes invoices in the wrong currency") == (
        "WEAK",
        [stored],
    )
    assert memory.given("how do I tune a guitar") == ("MISS", [])
    for mode in ("simple", "deep"):
        assert memory.given("why does the nightly export time out", mode=mode)[0] == "STRONG"


def test_a_fixed_problem_told_as_ongoing_is_strong(memory):
    stored = memory.add(FIX, kind="fix")
    assert memory.given("the nightly invoice export keeps timing out") == ("STRONG", [stored])


def test_a_difference_makes_a_lead_and_lets_the_fitting_memory_pass(memory):
    live = memory.add("In production the upload limit is 20 MB.")
    answer = memory.recall("What is the upload limit on staging?")
    assert answer.verdict == "WEAK"
    assert answer.reasons == (
        f"{live}: different environment: the query has staging, the memory production",
    )
    staging = memory.add("On staging the upload limit is 5 MB.")
    assert memory.given("What is the upload limit on staging?") == ("STRONG", [staging])
    answer = memory.recall("What is the upload limit?")
    assert answer.verdict == "WEAK" and "does not say which environment" in answer.reasons[0]


def test_a_question_needs_its_answer_and_not_only_its_subject(memory):
    stored = memory.add("The finance team closes the books on the third working day of the month.")
    assert memory.given("When does the finance team close the books?") == ("STRONG", [stored])
    assert memory.given("Which software does the finance team close the books in?")[0] == "WEAK"


def test_a_result_does_not_depend_on_what_shares_its_pass(index):
    embed = index.models.embedder.embed
    alone, together = embed(["nightly export"])[0], embed([FIX, "nightly export"])[1]
    assert alone == pytest.approx(together, abs=1e-3)


def test_symptom_and_applies_to_are_checked(memory):
    symptom = "FATAL: sorry, too many clients already"
    stored = memory.add("Put PgBouncer in front.", symptom=symptom, applies_to="postgres 14")
    assert memory.given(f"psql: {symptom}") == ("STRONG", [stored])
    assert "postgres 16" in memory.recall(f"{symptom} on postgres 16").reasons[0]


def test_the_successor_is_strong_for_the_old_wording(memory):
    old = memory.add("We build with Jenkins.", kind="decision", valid_from="2025-01-01")
    new = memory.add("CI has moved to Buildkite.", kind="decision", supersedes=old)
    assert memory.given("Do we build with Jenkins?") == ("STRONG", [new])
    assert memory.given("Do we build with Jenkins?", as_of="2025-02-01") == ("STRONG", [old])


def test_another_repositorys_memory_is_a_lead_with_three_exceptions(memory):
    memory.repository = SHOP
    steps = memory.add("To add a column, edit the model and run alembic.", kind="procedure")
    fix = memory.add(
        "'no space left on device' in Docker means old layers: prune them.", kind="fix"
    )
    everywhere = memory.add("Commits are signed with an SSH key.", everywhere=True)
    about = memory.add("The quillon service listens on port 7300.", subject="service:quillon")
    assert memory.given("How do I add a column?") == ("STRONG", [steps])
    memory.repository = BLOG
    assert memory.given("How do I add a column?") == ("WEAK", [steps])
    assert memory.given("Docker says no space left on device") == ("STRONG", [fix])
    assert memory.given("How are commits signed?") == ("STRONG", [everywhere])
    assert memory.given("Which port does quillon listen on?") == ("STRONG", [about])
    own = memory.add("To add a column, write a Flyway script in db/changes.", kind="procedure")
    assert memory.given("How do I add a column?") == ("STRONG", [own])


def test_a_fact_stated_in_two_repositories_holds_in_both(memory):
    for memory.repository in (SHOP, BLOG):
        stored = memory.add("The test database is rebuilt by make fixtures.")
    assert memory.given("How is the test database rebuilt?") == ("STRONG", [stored])


def test_a_fact_about_someone_else_is_no_answer(memory):
    memory.add("Noor reviews the security patches.")
    memory.add("Noor works from Leeds.")
    stored = memory.add("Felix is moving the wiki to a static site.")
    memory.add("Felix likes early meetings.")
    assert memory.given("What is Felix moving the wiki to?") == ("STRONG", [stored])
    assert memory.given("What is Noor moving the wiki to?")[0] == "WEAK"


def test_a_later_memory_that_says_otherwise_is_shown_first(memory):
    for then, now, query in [
        (
            "The mooring service stores its data in PostgreSQL.",
            "The mooring service has moved from PostgreSQL to MySQL.",
            "Where does the mooring service store its data?",
        ),
        (
            "Always vendor third-party packages.",
            "Never vendor third-party packages.",
            "Do we always vendor third-party packages?",
        ),
    ]:
        old = memory.add(then, valid_from="2026-01-05")
        new = memory.add(now, valid_from="2026-06-05")
        for mode in ("simple", "balanced"):
            assert memory.given(query, mode=mode)[1][0] == new
        assert memory.call(RecallService.brief, BriefRequest(query=query)).leads[0].id == new
        compared = memory.call(ComparisonService.compare, CompareRequest(id=new))
        assert [each.id for each in compared.contradictions] == [old]


def test_a_proposal_is_a_lead_that_no_hook_gives_until_it_is_confirmed(memory):
    memory.add_episodes([span("a", "User: Never run the tests against the staging database.")])
    (proposal,) = memory.browse(state="proposed").entries
    query = "Run the tests against the staging database"

    def told():
        found = memory.call(RecallService.brief, BriefRequest(query=query))
        return [each.id for each in (found.memory, *found.leads) if each]

    verdict, given = memory.given(query)
    assert (verdict, given[0], told()) == ("WEAK", proposal.memory.id, [])
    memory.correct("confirm", proposal.memory.id)
    assert told() == [proposal.memory.id]


@pytest.mark.parametrize(
    ("then", "now", "query"),
    [
        (
            "The app is built with React Native.",
            "We rewrote the app in Flutter.",
            "What is the app built with?",
        ),
        (
            "Error reports go to Sentry.",
            "Errors are tracked in Rollbar.",
            "Where do error reports go?",
        ),
        (
            "Ingrid owns the billing dashboard.",
            "Pavel owns the billing dashboard.",
            "Who owns the billing dashboard?",
        ),
    ],
)
def test_a_later_memory_is_shown_though_it_does_not_say_what_it_replaces(memory, then, now, query):
    memory.add(then, valid_from="2026-01-05")
    new = memory.add(now, valid_from="2026-06-05")
    assert new in memory.given(query)[1]


def test_a_prompt_brings_up_the_rule_that_governs_it(memory):
    rule = memory.add(
        "The tests wipe every table of the database that they run against.", kind="constraint"
    )
    filler = "The importer has many stages, and each has its own settings. " * 14
    fix = memory.add(f"{filler}BadZipFile from the importer means a cut download.", kind="fix")

    def told(prompt):
        found = memory.call(RecallService.brief, BriefRequest(query=prompt))
        return {each.id: each.text for each in (found.memory, *found.leads) if each}

    assert list(told("Run the tests against the staging database")) == [rule]
    assert told("Suggest a name for my cat") == {}
    chat = "I was away last week and have lost track of where we were. " * 40
    excerpt = told(f"{chat}\n\nzipfile.BadZipFile: File is not a zip file")[fix]
    assert excerpt.startswith("… ") and excerpt.endswith("a cut download.")


def test_the_judge_decides_an_uncertain_case_by_quoting(memory):
    stored = memory.add("Access tokens last 8 days, and cannot be revoked.")
    query = "how long until I have to sign in again with a new token?"
    with model_server("") as server:
        memory.configure(server.config(retries=0))
        assert (memory.given(query), server.requests) == (("WEAK", [stored]), [])
        memory.configure("[gate]\njudge = true\n" + server.config(retries=0))
        for reply, verdict, reason in [
            ({"number": 1, "quote": "last 8 days"}, "STRONG", f'{stored}: "last 8 days"'),
            ({"number": 1, "quote": "last 9 days"}, "WEAK", "word for word"),
            ({"number": 2, "quote": "last 8 days"}, "WEAK", "word for word"),
            ({"number": 0, "quote": ""}, "WEAK", "found no answer"),
            (failure(500, "Down"), "WEAK", "no ruling"),
        ]:
            server.script(reply)
            answer = memory.recall(query)
            assert (answer.verdict, reason in answer.reasons[-1]) == (verdict, True)


def test_a_query_in_another_language_says_so(memory):
    memory.add(FIX, kind="fix")
    answer = memory.recall("Warum bricht der nightly export mit einem timeout ab?")
    assert answer.verdict == "WEAK" and "seems to be in German" in answer.reasons[-1]


def test_a_busy_gate_answers_from_less_work_and_says_so(memory, monkeypatch):
    stored = memory.add(FIX, kind="fix")
    monkeypatch.setattr(service, "MOST_UNHURRIED", 0)
    monkeypatch.delattr(sentence_transformers.LocalReranker, "score")
    answer = memory.recall("Why does the nightly export time out?")
    assert answer.memory.id == stored and "busy" in answer.reasons[-1]


def test_an_episode_is_a_lead_and_does_not_weaken_its_memory(memory):
    memory.add_episodes([span("one", f"Agent: {FIX}")])
    assert memory.given("nightly export timed out")[0] == "WEAK"
    stored = memory.add(FIX, kind="fix")
    assert memory.given("nightly export timed out") == ("STRONG", [stored])


def test_a_lesson_stored_twice_is_one_answer_with_both_sources(memory):
    one = memory.add("Database migrations are run before the web server starts.")
    other = memory.add("The web server is started only after the database migrations have run.")
    answer = memory.recall("do migrations go before the web server starts?")
    assert {each.id for each in (answer.memory, *answer.agreeing)} == {one, other}
    compared = memory.call(ComparisonService.compare, CompareRequest(id=other))
    assert [each.id for each in compared.duplicates] == [one]


def test_two_instructions_to_do_one_thing_agree(memory):
    memory.add("Run the database migrations before you start the web server.")
    memory.add("Always apply database migrations before starting the web server.")
    answer = memory.recall("do migrations go before the web server starts?")
    assert (answer.verdict, len(answer.agreeing)) == ("STRONG", 1)


def test_a_contradiction_is_found_linked_and_settled(memory):
    one = memory.add("Audit logs are kept for 30 days.")
    other = memory.add("Audit logs are kept for two years.")
    assert memory.given("How long are audit logs kept?")[0] == "WEAK"
    eventually(lambda: memory.get_memory(one).memory.conflicts == (other,))
    assert "in conflict with" in memory.recall("are audit logs kept for 30 days?").reasons[0]
    memory.correct("settle", id=other, reason="checked the policy")
    assert memory.given("How long are audit logs kept?") == ("STRONG", [other])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The staging database has 2 replicas.", "The production database has 5 replicas."),
        ("Billing listens on port 8001.", "Search listens on port 8002."),
        ("The queue for mail holds 10 jobs.", "The queue for video holds 50 jobs."),
        ("Room 101 has a projector.", "Room 102 has a projector."),
        ("worker-1 runs the mail job.", "worker-2 runs the mail job."),
        ("The API is written in Go.", "The API is deployed on Fridays."),
    ],
)
def test_statements_about_two_things_do_not_conflict(index, one, other):
    memories = [Memory(id=text, kind=Kind.FACT, text=text) for text in (one, other)]
    index, request = posed(index, *memories)
    list(evaluation.embed_all(index, request))
    assert list(conflicts.of(index, memories[0], ("trial",))) == []


def test_stakes_and_thresholds_are_configuration(memory):
    memory.add(FIX, kind="fix")
    memory.configure("[gate.change]\nstrong = 1.0\n")
    assert memory.given("nightly export timed out")[0] == "WEAK"
    assert memory.given("nightly export timed out", stakes="research")[0] == "STRONG"


def test_chinese_is_found_and_not_confused(memory):
    pool = memory.add("数据库连接池耗尽时需要重启服务。")
    memory.add("前端构建失败是因为缓存过期。")
    assert memory.given("连接池耗尽") == ("WEAK", [pool])
    assert memory.given("今天天气怎么样") == ("MISS", [])


def test_a_restart_embeds_nothing_and_a_purge_empties_the_cache(home, embedded):
    with running(home) as memory:
        stored = memory.loaded().add(FIX, kind="fix")
        before = memory.recall("nightly export timed out")
    assert FIX in embedded
    embedded.clear()
    with running(home) as memory:
        assert memory.loaded().recall("nightly export timed out") == before
        assert FIX not in embedded
        assert digest(FIX) in (home / "gate" / "cache.db").read_bytes()
        memory.call(PurgeService.purge, PurgeRequest(id=stored))
        memory.call(GateCacheService.sweep_cache, SweepCacheRequest())
        assert digest(FIX) not in (home / "gate" / "cache.db").read_bytes()


def test_other_vectors_are_made_afresh_and_have_no_calibration(memory, embedded):
    stored = memory.add(FIX, kind="fix")
    assert "calibration" not in memory.recall("nightly export timed out").reasons[-1]
    embedded.clear()
    memory.configure('[gate]\npassage_prefix = "note: "\n')
    answer = memory.loaded().recall("nightly export timed out")
    assert (answer.memory.id, FIX in embedded) == (stored, True)
    assert "no calibration" in answer.reasons[-1]


def test_a_model_that_cannot_load_costs_only_meaning(home):
    with running(home, f'[gate]\nembedder = "{home}"\nverifier = ""\n') as memory:
        status = memory.loaded().state()
        assert status.state is ServiceState.DEGRADED
        stored = memory.add(FIX)
        assert memory.given("nightly export") == ("WEAK", [stored])
        assert f"{home} cannot be loaded" in memory.recall("nightly export").reasons[-1]


def answered(index, request):
    return recall.verdict(recall.search(prepare(index, request)))


def posed(index, *memories):
    labelled = gate_sets.load("product")
    _, question = labelled.pose(index)(labelled.queries[0])
    index = replace(index, catalog=evaluation.catalog_of(memories))
    return index, replace(question, text="nightly export timed out")


def test_a_tentative_memory_is_a_lead(index):
    answer = answered(*posed(index, Memory(id="a", kind=Kind.FIX, text=FIX, tentative=True)))
    assert (answer.verdict, answer.reasons) == ("WEAK", ("a: tentative: nobody has confirmed it",))


def test_a_large_backlog_is_reported_and_not_waited_for(index, embedded):
    filler = [
        Memory(id=str(n), text=f"Note {n} of the many in a bulk import.") for n in range(3000)
    ]
    answer = answered(*posed(index, Memory(id="a", kind=Kind.FIX, text=FIX), *filler))
    assert (answer.verdict, answer.leads[0].id) == ("WEAK", "a")
    assert "not embedded yet" in answer.reasons[-1]
    assert len(embedded) < 50


def test_the_graph_is_followed_only_from_relevant_memories(index):
    index, question = posed(index)
    texts = {"seed": FIX, "beside": "The logo is kept as a vector file.", "far": "Tea is at four."}
    for name, text in texts.items():
        memory = Memory(id=name, kind=Kind.FACT, text=text)
        index.catalog.put_memory(FeedMemory(memory=memory, audience="trial", entities=("ledger",)))
    narrow = replace(question, effort=replace(question.effort, pool=2))

    def reached(question):
        ranked = recall.search(prepare(index, question)).ranked
        return {each.memory.id for each in ranked if "graph" in each.found.ranks}

    assert reached(narrow) == {"beside", "far"}
    assert [each.memory.id for each in recall.search(prepare(index, narrow)).relevant] == ["seed"]
    assert reached(replace(narrow, text="how do I tune a guitar")) == set()


def test_a_slice_of_a_development_set(index):
    """A change to the gate shows here first; `python -m bench.gate` has the whole table."""
    labelled = gate_sets.load("product")
    *_, outcome = evaluation.evaluate(labelled.queries[::5], labelled.pose(index))
    totals = {each.system: each for each in outcome.scores if each.category == "all"}
    assert totals["gate"].wrong < totals["cosine"].wrong < totals["bm25"].wrong
    assert totals["gate"].right >= 0.55 * totals["gate"].answerable
