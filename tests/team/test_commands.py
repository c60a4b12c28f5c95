"""A team as people run it: by the commands, with real processes and real TLS."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

from firsthand import home as homes
from firsthand.process import launch
from firsthand_gateway.ingest import backlog
from tests.authority.fixture import Authority
from tests.harness import eventually
from tests.team.fixture import free_address
from tests.transcripts import Claude

SHARED = "Deploys go through the blue gateway."
OWNERS = "The owner's review is on the quince calendar."
EARLIER = "The staging database is called marmot."


def stored(machine):
    """Its store, without starting its services."""
    return closing(Authority(machine.home, datetime.now(UTC) - timedelta(seconds=5)))


def texts(client, **reader):
    return {each.text for each in client.list_memories(**reader).memories}


def test_a_team_from_its_setup_to_a_members_leaving(machine):
    server, laptop = machine("server"), machine("laptop")
    with stored(server) as owner, stored(laptop) as ann:
        owner.remember(SHARED)
        owner.remember(OWNERS, scope="user", user="default")
        ann.remember(EARLIER)

    backlog.add(laptop.home, str(laptop.home / "from-before.jsonl"))

    address = free_address()
    assert "--yes" in server.error("setup", "team", "--listen", address)
    shown = server.text("setup", "team", "--listen", address, "--owner", "olga", "-y")
    assert SHARED in shown
    assert OWNERS not in shown

    invitation = server.json("member", "add", "ann", "--role", "writer")["invitation"]
    joined = laptop.json("join", "-", "-y", input=f"{invitation}\r\n")
    assert (joined["member"], joined["shared"]) == ("ann", 0)
    assert not list(laptop.home.glob("ingest/backlog/*"))
    assert "has been used" in laptop.error("join", invitation, "-y")

    with server.client() as owner, laptop.client() as ann:
        assert texts(ann) == texts(ann, user="olga") == {SHARED}
        assert texts(owner) == {SHARED, OWNERS}
        ann.remember("Invoices are numbered by the walrus service.")
        found = ann.recall("walrus service invoices")
        assert "member='ann'" in repr(found)
        assert "needs the role admin" in laptop.error("member", "list")
        assert "You are ann (writer)" in laptop.cli("doctor").stdout

        transcript = Claude().user("Why does the okapi job hang?").agent("Its lock is never freed.")
        laptop.text("ingest", transcript.save(laptop.home / "talk.jsonl"))
        assert not owner.episodes(query="okapi").episodes
        exported = laptop.text("export")
        assert "okapi" in exported
        assert SHARED not in exported
        assert laptop.json("purge", "--containing", "okapi job", "-y")["episodes"] == 1

        assert laptop.json("share", "--earlier", "-y")["memories"] == 1
        assert EARLIER in texts(owner)

        before = (laptop.home / "keys/team.json").read_text()
        laptop.text("token", "rotate")
        assert (laptop.home / "keys/team.json").read_text() != before

        # The gateway would open the port again.
        for service in (homes.GATEWAY, homes.PORT):
            launch.stop(server.home, service)
        assert ann.remember("Written while the server was away.").queued
        server.cli("up")
        eventually(lambda: "Written while the server was away." in texts(owner))

    laptop.text("leave", "-y")
    assert not server.json("member", "list")["members"][0]["machines"]
    with stored(laptop) as alone:
        assert texts(alone) == {EARLIER}
