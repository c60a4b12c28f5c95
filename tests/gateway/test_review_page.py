"""The review page in real Chromium, and its server over real HTTP."""

import http.client
import json
import os
import shutil
import subprocess
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import FIRSTHAND, commit, git, installed, write

MARKUP = "Escape <img src=x onerror=\"document.title='ran'\"> & <b>tags</b> in zebra templates"
CODE = {
    "prices.py": "def rounded(cents):\n    return round(cents)\n\n\ndef total():\n    rounded(1)\n",
    "schema.sql": "CREATE TABLE orders (id INTEGER);\n",
    "store.py": 'def save(db):\n    db.execute("INSERT INTO orders (id) VALUES (1)")\n',
    "fees.py": "def fee(cents):\n    share = cents // 100\n    return max(share, 5)\n",
    "cart.py": "from prices import total\n\n\ndef checkout():\n    total()\n",
}
ZONE = "Pacific/Honolulu"
AXE = Path(__file__).parents[2] / ".tools/axe/node_modules/axe-core/axe.min.js"
QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-quic")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = tmp_path_factory.mktemp("shop")
    commit(repo, CODE)
    with installed(tmp_path_factory.mktemp("home")) as site:
        site.configure('[gate]\nembedder = ""')
        site.repo, client = repo, site.client(repo)
        site.memory = client
        list(client.index())
        client.remember(MARKUP)
        for subject, host, since in (
            ("billing", "alder", "2025-01-01"),
            ("billing", "birch", "2025-06-01"),
            ("mailer", "cedar", "2025-02-01"),
            ("mailer", "elm", "2025-02-01"),
        ):
            text = f"{subject} runs on {host}"
            relation = {"subject": subject, "relation": "deployed_on", "object": host}
            client.remember(text, valid_from=since, **relation)
        client.remember("Totals are rounded once", kind="decision", subject="tax", about="total")
        command = [FIRSTHAND, "ui", "--json", "--repo", repo]
        environment = {**os.environ, **site.environment}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
            try:
                site.ui = json.loads(server.stdout.readline())
                yield site
            finally:
                server.terminate()
        assert server.returncode == 0


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(site, browser):
    page, faults = browser.new_page(timezone_id=ZONE), []
    here = f"http://127.0.0.1:{site.ui['port']}/"
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(here) or faults.append(sent.url))
    page.goto(site.ui["url"])
    expect(page.get_by_role("heading", name="Home")).to_be_visible()
    yield page
    page.close()
    assert faults == []


def visit(site, page, view):
    """Draws the view afresh, also when it is the one that is shown."""
    page.goto(f"{site.ui['url']}#/{view}")
    page.reload()
    settled(page)


def settled(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def moves(site, subject, **hosts):
    """Remembers that a service ran on each host from a date, and gives the memories' ids."""
    relation = {"subject": subject, "relation": "deployed_on"}
    return [
        site.memory.remember(
            f"{subject} runs on {host}", valid_from=since, object=host, **relation
        ).id
        for host, since in hosts.items()
    ]


def propose(site, *texts):
    """Stores rules as `adopt` does."""
    write(site.repo, {"AGENTS.md": "# Rules\n\n" + "".join(f"- {text}\n" for text in texts)})
    git(site.repo, "add", "AGENTS.md")
    git(site.repo, "commit", "--message", "Add rules")
    site.text("adopt", site.repo, "--yes")


def post(site, route, body, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", site.ui["port"])
    connection.request(
        "POST", route, body, {"Authorization": f"Bearer {site.ui['token']}", **headers}
    )
    response = connection.getresponse()
    return response.status, json.load(response)


def test_search_correct_and_undo_by_keyboard_with_stored_markup_as_text(page):
    page.keyboard.press("/")
    page.keyboard.type("escape tags in zebra templates\n")
    expect(page.locator(".verdict h2")).to_have_text("WEAK")
    expect(page.locator(".statement")).to_have_text(MARKUP)
    expect(page.locator("pre")).to_contain_text(MARKUP)
    assert (page.title(), page.locator("main img, main b").count()) == ("Search · Firsthand", 0)
    expect(page.locator(".verdict")).not_to_contain_text("BM25")

    page.get_by_role("button", name="Invalidate").press("Enter")
    page.keyboard.type("it was a misreading\n")
    expect(page.locator(".verdict h2")).to_have_text("MISS")
    page.get_by_role("link", name="Corrections").press("Enter")
    log = page.locator("main article", has_text="it was a misreading")
    log.get_by_role("button", name="Undo").press("Enter")
    expect(log).to_contain_text("undone")
    page.go_back()
    expect(page.locator(".statement")).to_have_text(MARKUP)


def test_home_shows_what_was_used_and_an_answer_can_be_marked(site, page):
    site.memory.remember("Pelican exports <b>run</b> nightly")
    visit(site, page, "search?query=pelican+exports+nightly")
    page.get_by_role("button", name="Helpful").click()
    expect(page.locator("#notice")).to_contain_text("as helpful for 'pelican exports nightly'")
    visit(site, page, "home")
    usage, stats = page.locator("#usage"), site.json("stats", cwd=site.repo)
    expect(usage).to_contain_text("Answers marked: 1 helpful.")
    expect(usage).to_contain_text(f"{len(stats['never_used'])} never recalled or given")
    used = usage.locator("article", has_text="Most used")
    used.get_by_role("link", name="Pelican exports <b>run</b> nightly").click()
    expect(page.locator(".statement").first).to_have_text("Pelican exports <b>run</b> nightly")


def test_a_timeline_goes_back_to_a_date(page):
    page.get_by_role("link", name="Entities").click()
    page.get_by_role("link", name="billing").click()
    facts = page.locator(".timeline .statement")
    expect(facts).to_have_text(["billing runs on birch", "billing runs on alder"])
    page.get_by_label("True as of").fill("2025-03-01")
    page.get_by_role("button", name="Show").click()
    expect(facts).to_have_text(["billing runs on alder"])


def test_the_queue_settles_a_conflict_and_confirms_a_stale_anchor(site, page):
    write(site.repo, {"prices.py": CODE["prices.py"].replace("rounded(1)", "rounded(2)")})
    page.get_by_role("link", name="Review", exact=True).click()
    page.locator("article", has_text="on elm").get_by_role("button", name="is right").click()
    expect(page.get_by_role("heading", name="Conflicts (0)")).to_be_visible()
    stale = page.locator("article", has_text="uncommitted edit")
    expect(stale).to_contain_text("prices.py:5")
    expect(stale.locator(".removed, .added")).to_have_text(["-    rounded(1)", "+    rounded(2)"])
    stale.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("heading", name="Their code has changed (0)")).to_be_visible()


def test_pictures_draw_remembered_edges_apart_in_light_and_dark(site, page):
    page.goto(f"{site.ui['url']}#/path?source=entity:tax&target=rounded")
    edges = page.locator(".step .edge:not(.head)")
    expect(edges).to_have_count(3)
    dashes = edges.evaluate_all("all => all.map(each => getComputedStyle(each).strokeDasharray)")
    assert [dash == "none" for dash in dashes] == [False, False, True]

    page.get_by_role("link", name="Communities").click()
    expect(page.locator(".map a").first).to_be_visible()
    paper = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(paper)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(paper) != light


def test_replacing_asks_for_the_object_and_a_double_click_stores_it_once(site, page):
    (old,) = moves(site, "search", fir="2025-01-01")
    visit(site, page, f"memory?id={old}")
    page.get_by_role("button", name="Replace").click()
    page.get_by_label("What is true now").fill("search runs on oak")
    page.get_by_label("search deployed on").fill("oak")
    page.get_by_role("dialog").get_by_role("button", name="Replace").dblclick()
    log = page.locator("section", has_text="Corrections").locator("article")
    expect(log.locator(".text")).to_have_text(
        ["Before: search runs on fir", "After: search runs on oak"]
    )
    assert [each.object for each in site.memory.list_memories(entity="search").memories] == ["oak"]
    page.keyboard.press("u")
    expect(log).to_have_count(2)
    assert [each.object for each in site.memory.list_memories(entity="search").memories] == ["fir"]


def test_replacing_what_has_ended_corrects_only_that_period(site, page):
    old, _ = moves(site, "queue", ash="2025-01-01", yew="2025-06-01")
    visit(site, page, f"memory?id={old}")
    page.get_by_role("button", name="Replace").click()
    page.get_by_label("What was true then").fill("queue runs on pine")
    page.get_by_label("queue deployed on").fill("pine")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("only that period")
    held = [site.memory.list_memories(entity="queue", as_of=day) for day in ("2025-03-01", "now")]
    assert [[each.object for each in answer.memories] for answer in held] == [["pine"], ["yew"]]


def test_a_double_click_settles_one_conflict_even_after_the_redraw(site, page):
    for subject in ("cache", "proxy"):
        moves(site, subject, larch="2025-01-01", maple="2025-01-01")
    before = site.memory.review_queue().conflict_count
    visit(site, page, "review")
    page.get_by_role("button", name="is right").first.hover()
    for click in (1, 2):
        page.mouse.down(click_count=click)
        page.mouse.up(click_count=click)
        expect(page.get_by_role("heading", name=f"Conflicts ({before - 1})")).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("status")).to_be_empty()
    assert site.memory.review_queue().conflict_count == before - 1


def test_confirming_follows_a_renamed_function_and_can_be_undone(site, page):
    stored = site.memory.remember("The least fee is five cents", kind="decision", about="fee").id
    write(site.repo, {"fees.py": CODE["fees.py"].replace("def fee", "def charge")})
    assert "still stale" in site.memory.correct("confirm", stored).notes[-1]
    visit(site, page, f"memory?id={stored}")
    expect(page.locator(".code .added")).to_have_text("+def charge(cents):")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_label("about now")).to_have_value("fees.charge")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="fees.charge")).to_be_visible()
    assert site.memory.stale_memories(id=stored).memories == ()
    page.keyboard.press("u")
    expect(page.get_by_text("Stale: fees.fee was removed")).to_be_visible()
    site.memory.correct("invalidate", stored)


def test_an_invalidated_episode_is_marked_and_can_be_brought_back(site, page):
    visit(site, page, f"episode?id={site.memory.remember('Owls hunt at night').episode}")
    source = page.locator("main article").first
    source.get_by_role("button", name="Invalidate").click()
    page.keyboard.press("Enter")
    expect(source.locator(".tag.error")).to_have_text("invalidated")
    source.get_by_role("button", name="Undo").click()
    expect(page.locator(".tag.error")).to_have_count(0)


def test_today_means_all_of_today_where_the_viewer_is(site, page):
    moves(site, "wiki", hazel="now")
    visit(site, page, f"entity?entity=wiki&as_of={datetime.now(ZoneInfo(ZONE)).date()}")
    expect(page.locator(".timeline .statement")).to_have_text(["wiki runs on hazel"])


def test_the_list_filters_pages_both_ways_and_keeps_its_place(site, page):
    for number in range(23):
        site.memory.remember(f"Walrus rule {number}", kind="constraint")
    page.get_by_role("link", name="Memories").click()
    page.get_by_label("Words").fill("walrus")
    page.get_by_label("Sorted by").select_option("stored")
    page.get_by_role("button", name="Filter").click()
    texts, main = page.locator(".statement"), page.locator("main")
    expect(texts).to_have_text([f"Walrus rule {number}" for number in range(20)])
    page.get_by_role("link", name="Next page").click()
    expect(texts).to_have_count(3)
    assert "query=walrus" in page.url and main.evaluate("it => it.scrollTop") == 0
    expect(page.get_by_role("link", name="Previous page")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("link", name="Next page")).to_be_in_viewport()

    page.go_forward()
    expect(texts).to_have_count(3)
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Invalidate selected").click()
    expect(page.locator(".invalidated")).to_have_count(3)
    assert site.memory.browse(query="walrus", state="invalidated").total == 3
    page.keyboard.press("u")
    expect(page.locator(".invalidated")).to_have_count(0)
    visit(site, page, "memories?query=walrus&kind=fix")
    expect(page.get_by_text("Nothing matches these filters.")).to_be_visible()


def test_a_person_adds_a_memory(site, page):
    visit(site, page, "memories?written_to=user")
    page.get_by_role("button", name="Add a memory").click()
    page.get_by_label("What to remember").fill("I read diffs side by side")
    page.get_by_label("Who may read it").select_option("user")
    page.get_by_role("dialog").get_by_role("button", name="Add a memory").click()
    expect(page.locator(".statement")).to_have_text(["I read diffs side by side"])


def test_adopted_rules_are_accepted_dropped_and_edited_by_keyboard(site, page):
    propose(site, *(f"Always feed the {each} before a release." for each in ("cat", "dog", "hen")))
    visit(site, page, "review")
    page.keyboard.press("j")
    for key, left in (("a", 2), ("d", 1)):
        page.keyboard.press(key)
        expect(page.get_by_role("heading", name=f"Proposed and adopted ({left})")).to_be_visible()
    page.keyboard.press("e")
    page.get_by_label("What is true now").fill("Feed the geese before a release.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="Proposed and adopted (0)")).to_be_visible()
    assert site.memory.browse(query="feed release", state="invalidated").total == 1


def test_every_node_opens_and_a_bare_table_name_is_understood(site, page):
    visit(site, page, "path?source=save&target=orders")
    expect(page.get_by_label("Repository")).to_have_value(str(site.repo))
    page.get_by_role("link", name="table:orders").click()
    page.get_by_role("link", name="store.save").click()
    expect(page.locator("pre")).to_contain_text("INSERT INTO orders")
    page.get_by_role("link", name="Communities").click()
    page.locator(".map a").first.click()
    page.get_by_role("link", name="file:prices.py").click()
    page.get_by_role("link", name="prices.total").click()
    expect(page.get_by_role("link", name="cart.checkout")).to_be_visible()
    expect(page.get_by_role("link", name="Totals are rounded once")).to_be_visible()


def test_an_address_from_an_earlier_launch_says_what_to_do(site, page):
    page.goto(f"{site.ui['url']}old")
    expect(page.get_by_role("heading", name="This address has expired")).to_be_visible()


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core")
@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 400)])
def test_each_view_has_a_title_fits_the_window_and_passes_axe(site, page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate(AXE.read_text())
    views = (
        *("search?query=billing", "memories?query=runs", "review", "entities", "corrections"),
        *("path?source=tax&target=rounded", "communities", "node?name=total", "home"),
    )
    titles = set()
    for view in views:
        title = page.title()
        page.evaluate("view => { location.hash = view }", f"#/{view}")
        expect(page).not_to_have_title(title)
        titles.add(page.title())
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], view
        assert page.locator("main").evaluate("it => it.scrollWidth <= it.clientWidth"), view
    assert len(titles) == len(views)


def test_context_and_ask_are_offered_as_json(site):
    question = json.dumps({"query": "billing runs on birch"})
    status, context = post(site, "/v1/context", question)
    assert status == 200 and "billing runs on birch" in context["text"]
    status, answer = post(site, "/v1/deep-memory", question)
    assert status == 200 and answer["citations"][0]["text"] == "billing runs on birch"


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        ("{}", {"Authorization": ""}, 401),
        ("{}", {"Authorization": "Bearer é"}, 401),
        ("{}", {"Host": "rebound.example"}, 403),
        ("{}", {"Origin": "http://elsewhere.example"}, 403),
        ("{}", {"Origin": "null"}, 403),
        ("[1", {}, 400),
        ('{"budget": "lots"}', {}, 400),
        ("{}", {"Content-Length": "2000000"}, 413),
    ],
)
def test_a_foreign_or_broken_request_is_refused(site, body, headers, status):
    answered, answer = post(site, "/v1/context", body, **headers)
    assert (answered, list(answer)) == (status, ["error"])
