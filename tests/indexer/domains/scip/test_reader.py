import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand.errors import Corrupt
from firsthand_indexer.domains.scip.reader import Occurrence, documents
from firsthand_indexer.domains.scip.symbols import Spelling, spelling
from tests.indexer.domains.scip.indexes import encoded

F = "scip-go gomod shop v1 shop/F()."


def read(tmp_path, content):
    (tmp_path / "index.scip").write_bytes(content)
    return list(documents(tmp_path / "index.scip"))


def test_every_form_of_range_is_read_and_unsound_ones_are_left_out(tmp_path):
    ranges = [
        {"range": [0, 1, 2]},
        {"range": [1, 1, 1, 2]},
        {"single_line_range": {"line": 2, "start_character": 1, "end_character": 2}},
        {"multi_line_range": {"start_line": 3, "end_line": 3, "end_character": 2}},
        {"range": [4, 1, 5, 2]},
        {"range": [-1, 1, 2]},
        {"range": [6, 2, 1]},
        {"range": [7]},
        {},
    ]
    occurrences = [{"symbol": F, **each} for each in ranges]
    (document,) = read(tmp_path, encoded([{"relative_path": "./a.go", "occurrences": occurrences}]))
    assert document.path == "a.go"
    assert document.occurrences == (
        *(Occurrence(line, 1, 2, F, 0) for line in (1, 2, 3)),
        Occurrence(4, 0, 2, F, 0),
    )


def test_a_repeated_document_is_read_once(tmp_path):
    document = {"relative_path": "a.ts", "occurrences": [{"symbol": F, "range": [0, 0, 1]}]}
    assert len(read(tmp_path, encoded([document, document]))) == 1


@given(st.data())
def test_a_damaged_index_is_read_or_refused(tmp_path, data):
    document = {"relative_path": "a.go", "occurrences": [{"symbol": F, "range": [0, 0, 1]}]}
    content = bytearray(encoded([document]))
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        found = read(tmp_path, bytes(content[: data.draw(st.integers(0, len(content)))]))
    except Corrupt as error:
        assert "not in the SCIP format" in str(error)
    else:
        assert all(each.line >= 1 for document in found for each in document.occurrences)


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("scip-python python app 1 `a.b`/C#f().", Spelling("app", ("a.b", "C", "f"), "C")),
        ("scip-java maven my  app 1 a/f(+1).", Spelling("my  app", ("a", "f"), "")),
        ("scip-typescript npm a 1 `a.ts`/C#`<get>x`().", Spelling("a", ("a.ts", "C", "x"), "C")),
        ("scip-python python app 1 a/f().(parameter)", None),
        ("scip-python python app 1 a/__init__:", None),
        ("local 3", None),
    ],
)
def test_spellings(symbol, expected):
    assert spelling(symbol) == expected
