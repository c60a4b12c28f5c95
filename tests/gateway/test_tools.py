import json

import pytest

from firsthand import FirsthandError
from firsthand_gateway.agents import entries
from firsthand_gateway.mcp import tools
from firsthand_gateway.operations import OPERATIONS
from firsthand_gateway.operations.entry import Profile

LOCAL = (
    "status search defs refs callers callees impls tests impact intent history schema requests "
    "graph_query graph_report path room room_task room_message"
)
MEMORY = "status recall context ask remember episodes correct path"


@pytest.mark.parametrize(
    ("profile", "names"),
    [(Profile.LOCAL, LOCAL), (Profile.MEMORY, MEMORY), (Profile.ALL, f"{LOCAL} {MEMORY}")],
    ids=["local", "memory", "all"],
)
def test_each_profile_offers_its_tools(profile, names):
    assert set(tools.offered(profile)) == set(names.split())


def test_the_list_fits_every_host():
    listed = [tools.definition(operation) for operation in OPERATIONS.values()]
    text = json.dumps({"tools": listed})
    assert len(listed) <= 25
    assert len(text) <= 16_000
    assert not any(f'"{word}"' in text for word in ("$ref", "$defs", "anyOf", "oneOf", "const"))
    assert len(tools.instructions(Profile.ALL)) <= 2_000


def test_every_tool_states_its_hints():
    hints = {name: tools.definition(each)["annotations"] for name, each in OPERATIONS.items()}
    for name in ("remember", "correct", "room_message"):
        assert hints[name] == dict.fromkeys(
            ("readOnlyHint", "destructiveHint", "openWorldHint"), False
        )
    assert [name for name in hints if hints[name]["openWorldHint"]] == ["ask"]


def test_arguments_are_read_as_agents_spell_them():
    callers = OPERATIONS["callers"].request(
        {"symbol": "f", "limit": "5", "page": 2.0, "repo": None}
    )
    assert (callers.limit, callers.page, callers.repo) == (5, 2, "")
    remember = OPERATIONS["remember"].request({"text": 404, "about": "f", "kind": "Fix"})
    assert (remember.text, remember.about, remember.kind) == ("404", ("f",), "fix")


@pytest.mark.parametrize(
    "given", [{"limit": True}, {"limit": 1.5}, {"symbol": ["f"]}, {"symbol": {"a": 1}}]
)
def test_a_value_of_another_type_is_refused(given):
    with pytest.raises(FirsthandError, match="Give a valid"):
        OPERATIONS["callers"].request({"symbol": "f", **given})


def test_the_core_profile_is_small_and_stays_in_view():
    listed = [tools.definition(each, Profile.CORE) for each in tools.offered(Profile.CORE).values()]
    assert len(listed) <= 10
    assert len(json.dumps({"tools": listed})) <= 6_500
    assert all(each["_meta"] == {"anthropic/alwaysLoad": True} for each in listed)


@pytest.mark.parametrize("profile", [Profile.CORE, Profile.LOCAL, Profile.MEMORY])
def test_instructions_name_only_the_tools_on_offer(profile):
    named = {name for name in OPERATIONS if f"`{name}`" in tools.instructions(profile)}
    assert named
    assert named <= set(tools.offered(profile))


@pytest.mark.parametrize(
    ("profile", "present", "wanted"),
    [
        ("core", None, "mcp --profile core"),
        ("core", "mcp --profile local --json", "mcp --json --profile core"),
        ("all", "mcp --profile=core", "mcp"),
        ("", "mcp --profile core", "mcp --profile core"),
    ],
)
def test_setup_changes_only_the_profile_of_an_entry(profile, present, wanted):
    text = json.dumps({"servers": {"firsthand": {"args": present.split()}} if present else {}})
    edited = entries.json_server(text, "servers", entries.Server("firsthand", {}, {}, {}, profile))
    assert json.loads(edited)["servers"]["firsthand"]["args"] == wanted.split()
