import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand_gate.text import passages, terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("client_max_body_size", ["client_max_body_size", "client", "max", "bodi", "size"]),
        ("KeyError", ["keyerror", "key", "error"]),
        ("src/app.py", ["src/app.py", "src", "app", "py"]),
        ("numpy==1.26.4", ["numpi", "1.26.4"]),
        ("the worker's retries", ["worker", "retri"]),
        ("C++", ["c++", "c"]),
        ("10,000 rows", ["10000", "row"]),
        ("Café", ["cafe"]),
        ("连接池", ["连接", "接池", "连", "接", "池"]),
        ("用Redis做", ["用", "redi", "做"]),
    ],
)
def test_keeps_names_whole_and_splits_them(text, expected):
    assert terms.terms(text) == expected


def test_tells_identifiers_from_words():
    text = "Set max_conn in app.toml. The multi-agent run raised ValueError E4021 on Tuesday."
    found = list(filter(terms.is_identifier, terms.tokens(text)))
    assert found == ["max_conn", "app.toml", "ValueError", "E4021"]


@given(st.text(max_size=200))
def test_any_text_gives_terms_that_are_not_empty(text):
    assert all(terms.terms(text))


@given(st.lists(st.text("ab. \n。", max_size=900), max_size=5).map("".join))
def test_passages_are_short_and_lose_nothing(text):
    cut = passages.split(text)
    assert all(len(each) <= passages.PASSAGE_CHARACTERS for each in cut)
    assert "".join("".join(cut).split()) == "".join(text.split())
