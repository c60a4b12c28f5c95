"""The review page on a member's machine, in real Chromium."""

import threading
from dataclasses import replace

from playwright.sync_api import expect

from firsthand import membership
from firsthand.messages.common import Role
from firsthand.messages.team import TeamService
from firsthand_gateway.review.web import ReviewServer
from tests.authority.fixture import span
from tests.gateway.test_review_page import browser  # noqa: F401
from tests.harness import installed


def test_the_page_says_who_said_what_and_offers_what_the_role_allows(team, browser, tmp_path):  # noqa: F811
    team.found()
    bob = team.add("bob")
    bob.remember("Deploys are on Tuesdays.")
    bob.add_episodes([span("one", "We moved the deploy.", scope="global")])
    with installed(tmp_path / "laptop") as laptop:
        laptop.configure(f'[team]\njoined = "{team.card.address}"\n')
        membership.save(laptop.home, replace(team.card, token=team.add("dee", "reader").token))
        with laptop.client() as client, ReviewServer(client) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            page = browser.new_page()
            page.goto(f"{server.url}#/memories")
            main = page.locator("main")
            expect(page.locator("header")).to_contain_text("dee · reader")
            expect(main.locator("article", has_text="Tuesdays")).to_contain_text("by bob")
            expect(main.get_by_role("button")).to_have_text(["Filter"])
            expect(main.get_by_role("checkbox")).to_have_count(0)
            page.goto(f"{server.url}#/memories?kind=episode")
            expect(main.locator("article", has_text="We moved")).to_contain_text("by bob")

            team.change(TeamService.grant, "dee", role=Role.WRITER)
            page.goto(f"{server.url}#/memories")
            main.get_by_role("button", name="Confirm", exact=True).click()
            expect(page.locator("#notice")).to_contain_text("Confirmed")
            assert bob.list_corrections().corrections[0].user == "dee"

            team.change(TeamService.remove_member, "dee")
            page.reload()
            expect(main.get_by_role("alert")).to_contain_text("token no longer works")
            page.close()
            server.shutdown()
