"""The review page in real Chromium, and its server over real HTTP."""

import http.client
import json
import os
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import FIRSTHAND, commit, installed, write

MARKUP = "Escape <img src=x onerror=\"document.title='ran'\"> & <b>tags</b> in zebra templates"
CODE = {
    "prices.py": "def rounded(cents):\n    return round(cents)\n\n\ndef total():\n    rounded(1)\n",
    "cart.py": "from prices import total\n\n\ndef checkout():\n    total()\n",
}
QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-quic")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = tmp_path_factory.mktemp("shop")
    commit(repo, CODE)
    with installed(tmp_path_factory.mktemp("home")) as site:
        site.configure('[gate]\nembedder = ""')
        site.repo, client = repo, site.client(repo)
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
    page, faults = browser.new_page(), []
    here = f"http://127.0.0.1:{site.ui['port']}/"
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(here) or faults.append(sent.url))
    page.goto(site.ui["url"])
    expect(page.get_by_role("heading", name="Search")).to_be_visible()
    yield page
    page.close()
    assert faults == []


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
    assert (page.title(), page.locator("main img, main b").count()) == ("Firsthand", 0)

    page.get_by_role("button", name="Invalidate").press("Enter")
    page.keyboard.type("it was a misreading\n")
    expect(page.locator(".verdict h2")).to_have_text("MISS")
    page.get_by_role("link", name="Corrections").press("Enter")
    log = page.locator("main article", has_text="it was a misreading")
    log.get_by_role("button", name="Undo").press("Enter")
    expect(log).to_contain_text("undone")
    page.go_back()
    expect(page.locator(".statement")).to_have_text(MARKUP)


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
    page.get_by_role("link", name="Review").click()
    page.locator("article", has_text="on elm").get_by_role("button", name="is right").click()
    expect(page.get_by_role("heading", name="Conflicts (0)")).to_be_visible()
    stale = page.locator("article", has_text="uncommitted edit")
    stale.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("heading", name="Stale anchors (0)")).to_be_visible()


def test_pictures_draw_remembered_edges_apart_in_light_and_dark(site, page):
    page.goto(f"{site.ui['url']}#/path?source=entity:tax&target=rounded")
    edges = page.locator(".step .edge:not(.head)")
    expect(edges).to_have_count(3)
    dashes = edges.evaluate_all("all => all.map(each => getComputedStyle(each).strokeDasharray)")
    assert [dash == "none" for dash in dashes] == [False, False, True]

    page.get_by_role("link", name="Communities").click()
    expect(page.locator(".map circle").first).to_be_visible()
    paper = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(paper)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(paper) != light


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
