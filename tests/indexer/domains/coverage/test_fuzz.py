import json

import pytest
from coverage import CoverageData
from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand_indexer.domains.coverage.lines import LAST_LINE
from tests.fuzzing import damaged, mutated
from tests.indexer.domains.coverage.test_readers import SAMPLES, read

FILE = {"executed_lines": [2, 5], "missing_lines": [3], "contexts": {"2": ["t.py::test_a|run"]}}
TEXTS = {
    **SAMPLES,
    "istanbul": SAMPLES["istanbul"].replace('"s":', '"path": "a.x", "s":'),
    "coverage.py": json.dumps({"files": {"a.x": FILE}}),
}


def check(reading):
    """A problem and no lines, or lines that the rest of the domain can use."""
    assert not (reading.problem and reading.report.files)
    for path, run in reading.report.files.items():
        assert isinstance(path, str)
        assert min(run.covered, run.executable, run.uncalled) >= 0
        assert (run.covered | run.executable | run.uncalled).bit_length() <= LAST_LINE + 1


@pytest.mark.parametrize("name", TEXTS)
@settings(max_examples=40)
@given(st.data())
def test_damaged_text_is_read_or_named(tmp_path, name, data):
    check(read(tmp_path, data.draw(damaged(TEXTS[name].encode()))))


@pytest.mark.parametrize("name", ["istanbul", "coverage.py"])
@given(st.data())
def test_json_with_odd_values_is_read_or_named(tmp_path, name, data):
    check(read(tmp_path, json.dumps(data.draw(mutated(json.loads(TEXTS[name])))).encode()))


@pytest.fixture
def database(tmp_path):
    measured = CoverageData(tmp_path / "data")
    measured.set_context("t.py::test_a|run")
    measured.add_arcs({f"a{number}.x": [(2, line) for line in range(99)] for number in range(9)})
    measured.close()
    return tmp_path / "data"


@settings(max_examples=40)
@given(st.data())
def test_a_damaged_database_is_read_or_named(tmp_path, database, data):
    # Bytes are overwritten in place, since a shift would spoil every later page alike.
    content, chance = bytearray(database.read_bytes()), data.draw(st.randoms(use_true_random=True))
    for at in chance.sample([at for at, byte in enumerate(content) if byte], 3):
        content[at] = chance.randrange(256)
    check(read(tmp_path, bytes(content)))
