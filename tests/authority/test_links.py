from datetime import timedelta

from firsthand.messages.common import Anchor, Fingerprint
from firsthand.messages.corrections import CorrectionService, CorrectRequest
from firsthand.messages.links import (
    AnchoredRequest,
    AttachAnchorsRequest,
    LinkService,
    MemoryEdgesRequest,
    MemoryPathRequest,
)
from firsthand.messages.memory import MemoryService, RememberRequest
from tests.authority.fixture import BLOG, SHOP


def anchor(*digests):
    forms = tuple(Fingerprint(digest=each, commit="abc", path="cart.py") for each in digests)
    return Anchor(
        repository=SHOP, target="cart.total", derivation="about", confidence=1, fingerprints=forms
    )


def anchored_memory(authority, *digests, **fields):
    request = RememberRequest(text="Round once.", anchors=(anchor(*digests),), **fields)
    return authority.call(MemoryService.remember, request).id


def path(authority, source, target, **fields):
    request = MemoryPathRequest(source=source, target=target, **fields)
    return authority.call(LinkService.memory_path, request).edges


def test_a_path_follows_edges_either_way_as_of_a_date(authority):
    first = authority.relate("billing", "deployed_on", "atlas", "2026-01-01")
    authority.relate("search", "deployed_on", "atlas", "2026-01-01")
    authority.relate("search", "deployed_on", "borg", "2026-03-01")
    assert path(authority, "entity:billing", "entity:search") == ()
    edges = path(authority, "entity:billing", "entity:search", as_of="2026-02-01")
    assert [(each.source, each.kind, each.target) for each in edges] == [
        ("entity:billing", "deployed_on", "entity:atlas"),
        ("entity:search", "deployed_on", "entity:atlas"),
    ]
    assert (edges[0].domain, edges[0].confidence) == ("memory", 1)
    assert first.id in edges[0].evidence
    assert first.episode in edges[0].evidence


def test_surroundings_reach_anchored_memories_within_the_steps(authority):
    authority.relate("billing", "uses", "cart")
    memory = anchored_memory(authority, "one", subject="cart")
    for steps, expected in ((1, []), (2, [memory])):
        request = MemoryEdgesRequest(node="entity:Billing", steps=steps)
        found = authority.call(LinkService.memory_edges, request)
        assert (found.node, [each.id for each in found.anchored]) == ("entity:billing", expected)
    kinds = [each.kind for each in path(authority, f"memory:{memory}", "entity:billing")]
    assert kinds == ["mentions", "uses"]


def test_confirm_adds_a_fingerprint_and_undo_takes_only_that(authority):
    memory = anchored_memory(authority, "one")
    request = CorrectRequest(action="confirm", id=memory, anchors=(anchor("two"),))
    confirmed = authority.call(CorrectionService.correct, request)
    assert authority.memory(memory).anchors == (anchor("one", "two"),)
    authority.correct("undo", confirmed.id)
    assert authority.memory(memory).anchors == (anchor("one"),)


def test_attaching_fills_a_bare_anchor_and_no_other(authority):
    memory = anchored_memory(authority)
    for digest in ("one", "two"):
        request = AttachAnchorsRequest(id=memory, anchors=(anchor(digest),))
        assert authority.call(LinkService.attach_anchors, request).anchors == (anchor("one"),)


def test_the_anchored_list_has_a_version_that_time_and_changes_end(authority):
    def ask(version=""):
        return authority.call(LinkService.anchored, AnchoredRequest(version=version))

    authority.repository = BLOG
    memory = anchored_memory(authority, "one")
    assert ask().memories == ()
    authority.repository = SHOP
    first = ask()
    assert ask(first.version).unchanged
    authority.correct("redate", memory, valid_to="tomorrow")
    second = ask(first.version)
    assert [each.id for each in second.memories] == [memory]
    authority.now += timedelta(days=2)
    assert (ask(second.version).unchanged, ask().memories) == (False, ())
