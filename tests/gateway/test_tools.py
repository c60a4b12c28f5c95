import json

import pytest

from firsthand import FirsthandError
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
