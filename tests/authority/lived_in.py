"""A store with every kind of record in it, and every answer that it gives."""

from firsthand import jsonform
from firsthand.messages.common import Anchor, Fingerprint
from firsthand.messages.feed import FeedService, ReportConflictRequest
from firsthand.messages.memory import MemoryService, RememberRequest
from firsthand_authority.extraction import queue
from firsthand_authority.extraction.queue import Fact, Named
from tests.authority.fixture import SHOP, span


def fill(authority):
    authority.repository = SHOP
    authority.relate("billing", "deployed_on", "atlas", "2026-01-01")
    authority.relate("ledger", "deployed_on", "borg", "2026-02-01")
    authority.relate("billing", "owned_by", "red", "2026-01-01", scope="container")
    authority.relate("billing", "owned_by", "blue", "2026-03-01", scope="container")
    authority.correct("merge", "billing", other="ledger", reason="It was renamed.")
    authority.correct("add_alias", "atlas", alias="old box")
    authority.correct("mark_exclusive", "owned_by")
    safe = authority.remember("Retries are safe. 重试是安全的\u2028")
    never = authority.remember("Never retry.", kind="constraint")
    report = ReportConflictRequest(first=safe.id, second=never.id, reason="They disagree.")
    authority.call(FeedService.report_conflict, report)
    wrong = authority.remember("I like tabs.", scope="user", kind="preference")
    authority.correct("undo", authority.correct("invalidate", wrong.id).id)
    authority.correct("replace", wrong.id, text="I like spaces.")
    form = Fingerprint(digest="one", commit="abc", path="cart.py")
    anchor = Anchor(repository=SHOP, target="cart.total", confidence=1, fingerprints=(form,))
    authority.call(MemoryService.remember, RememberRequest(text="Round once.", anchors=(anchor,)))
    authority.add_episodes([span(key, f"Talk of the pool, part {key}") for key in "abc"])
    named = [Named("pgbouncer", "tool", ("the pooler",))]
    authority.extract(Fact(text="It has a pool.", quote="pool", confidence=0.6, entities=named))
    queue.fail(authority.store, queue.next_pending(authority.store), "It timed out.")
    authority.purge(id=authority.remember("A leak.").id)


def answers(authority):
    authority.repository = SHOP
    return jsonform.plain(
        [
            [authority.get_memory(each.id) for each in authority.everything()],
            [authority.everything(known_at=f"2026-06-15T12:00:{n:02}") for n in range(0, 20, 2)],
            authority.list_memories(as_of="2026-01-15"),
            authority.list_entities(),
            authority.get_entity("ledger"),
            authority.list_corrections(),
            authority.review_queue(),
            authority.episodes(limit=100),
            authority.episodes(query="pool"),
            authority.view(),
        ]
    )
