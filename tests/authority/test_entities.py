import pytest

from firsthand.errors import NotFound, Refused
from firsthand.messages.common import Repository
from firsthand_authority.extraction.queue import Fact, Named
from tests.authority.fixture import BLOG, SHOP, span


def names(authority):
    return sorted(each.name for each in authority.list_entities().entities)


def duplicates(authority):
    return [{it.first.name, it.second.name} for it in authority.review_queue().duplicates]


def test_spellings_of_a_name_are_one_entity_with_a_card(authority):
    authority.repository = SHOP
    authority.relate("billing-service", "deployed_on", "atlas", "2026-01-01")
    authority.relate("The Billing Service", "deployed_on", "borg", "2026-02-01")
    authority.relate("billing_service", "status", "stable")
    card = authority.get_entity("BILLING service")
    assert (card.name, card.type, card.repositories) == ("billing-service", "service", (SHOP,))
    assert [each.object for each in card.facts] == ["stable", "borg"]
    assert [it.object for it in authority.get_entity(card.id, as_of="2026-01-15").facts] == [
        "atlas"
    ]
    assert names(authority) == ["atlas", "billing-service", "borg"]


def test_in_doubt_there_are_two_and_differing_numbers_are_no_doubt(authority):
    for name in ("Room 101", "Room 102", "billing", "billing api", "C++", "C#"):
        authority.remember(f"About {name}.", subject=name)
    assert len(names(authority)) == 6
    assert {"billing", "billing api"} in duplicates(authority)
    assert {"Room 101", "Room 102"} not in duplicates(authority)
    authority.correct("keep_both", "billing", other="billing api")
    assert duplicates(authority) == []


def test_a_generic_name_stays_within_its_repository(authority):
    for authority.repository, host in ((SHOP, "atlas"), (BLOG, "borg")):
        assert authority.relate("the api", "deployed_on", host).superseded == ()
    assert [each.object for each in authority.get_entity("API").facts] == ["borg"]
    assert duplicates(authority) == []


@pytest.mark.parametrize(
    "value",
    ["8080", "3.12.1", "123e4567-e89b-12d3-a456-426614174000", "/tmp/pytest-7/x", "9fceb02d0a"],
)
def test_values_are_not_entities(authority, value):
    stored = authority.relate("billing", "uses", value)
    assert authority.memory(stored.id).object == value
    assert names(authority) == ["billing"]


def test_extraction_brings_types_and_aliases_but_never_across_numbers(authority):
    authority.add_episodes([span("k", "Node 1 is the primary")])
    named = [Named("node-1", "machine", ("primary-1", "node-2")), Named("42")]
    authority.extract(Fact(text="Node 1 is the primary.", quote="the primary", entities=named))
    card = authority.get_entity("Primary 1")
    assert (card.name, card.type, card.aliases) == ("node-1", "machine", ("primary-1",))
    assert names(authority) == ["node-1"]


def test_a_rename_keeps_the_id_and_frees_the_old_name(authority):
    authority.remember("About billing.", subject="billing")
    before = authority.get_entity("billing").id
    with pytest.raises(Refused, match="without a name"):
        authority.correct("remove_alias", "billing", alias="billing")
    authority.correct("add_alias", "billing", alias="ledger")
    authority.correct("remove_alias", "ledger", alias="billing")
    assert (authority.get_entity("ledger").id, names(authority)) == (before, ["ledger"])
    authority.remember("A new billing.", subject="billing")
    assert authority.get_entity("billing").id != before


def test_undoing_an_alias_removes_it_even_after_use(authority):
    authority.remember("About billing.", subject="billing")
    added = authority.correct("add_alias", "billing", alias="ledger")
    authority.remember("More.", subject="ledger")
    assert len(authority.get_entity("billing").facts) == 2
    authority.correct("undo", added.id)
    with pytest.raises(NotFound):
        authority.get_entity("ledger")


def test_a_merge_repairs_history_and_a_split_reverses_it(authority):
    old = authority.relate("billing", "deployed_on", "atlas", "2026-01-01")
    new = authority.relate("ledger", "deployed_on", "borg", "2026-02-01")
    with pytest.raises(Refused, match="merge"):
        authority.correct("add_alias", "billing", alias="ledger")
    merged = authority.correct("merge", "billing", other="ledger")
    assert (merged.entity.name, merged.entity.aliases) == ("billing", ("ledger",))
    assert authority.memory(old.id).superseded_by == new.id
    split = authority.correct("split", "billing", alias="ledger")
    assert (split.entity.name, split.entity.aliases) == ("ledger", ())
    assert authority.memory(old.id).valid_to is None
    assert [each.id for each in authority.get_entity("ledger").facts] == [new.id]


def test_a_split_moves_the_listed_memories_and_its_undo_brings_all_back(authority):
    authority.remember("Jenkins builds the site.", subject="Jenkins")
    person = authority.remember("Jenkins reviews on Fridays.", subject="Jenkins")
    split = authority.correct("split", "Jenkins", alias="Reviewer One", memories=[person.id])
    assert authority.texts(entity="Jenkins") == ["Jenkins builds the site."]
    authority.remember("Away in May.", subject="Reviewer One")
    authority.correct("undo", split.id)
    assert (names(authority), len(authority.texts(entity="Jenkins"))) == (["Jenkins"], 3)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("where does the billing-service run?", ["billing service"]),
        ("is atlas's disk full, or billing?", ["billing", "atlas"]),
        ("支付网关在哪里", ["支付网关"]),
        ("rebilling", []),
    ],
)
def test_a_query_names_entities(authority, query, found):
    for name in ("billing", "billing service", "atlas", "支付网关"):
        authority.remember(f"About {name}.", subject=name)
    assert [each.name for each in authority.view(query=query).entities] == found


def test_a_repository_is_never_its_name(authority):
    authority.repository = SHOP
    authority.remember("From the shop.", scope="container")
    authority.repository = Repository(aliases=("root:ccc",), name="shop")
    assert authority.texts() == []
