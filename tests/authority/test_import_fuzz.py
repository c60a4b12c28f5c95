import io
import json
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand.errors import BadInput, Refused
from firsthand_gateway.commands.store import parts
from tests.authority.fixture import Authority, fresh
from tests.authority.lived_in import fill
from tests.fuzzing import damaged, mutated


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    with closing(Authority(tmp_path_factory.mktemp("lived-in"))) as authority:
        fill(authority)
        return authority.exported()


def check(content, database):
    """Nothing is imported, or the store is sound and can show and export all that it took."""
    with fresh(database) as authority:
        authority.now = authority.now.replace(year=2027)
        empty = authority.exported()
        try:
            authority.import_(parts(io.BytesIO(content)))
        except (BadInput, Refused):
            assert authority.exported() == empty
            return
        assert authority.check_store().problems == ()
        authority.changes()
        authority.review_queue()
        authority.list_corrections()
        authority.list_entities()
        authority.episodes()
        for memory in authority.everything():
            assert authority.memory(memory.id).text == memory.text
        assert authority.imported(authority.exported()).added == {}


@settings(max_examples=10)
@given(st.data())
def test_a_damaged_export_is_imported_whole_or_not_at_all(lines, database, data):
    check(data.draw(damaged("\n".join(lines).encode())), database)


@settings(max_examples=25)
@given(st.data())
def test_an_export_with_odd_values_is_imported_whole_or_not_at_all(lines, database, data):
    records = data.draw(mutated([json.loads(line) for line in lines]))
    check("\n".join(map(json.dumps, records)).encode(), database)
