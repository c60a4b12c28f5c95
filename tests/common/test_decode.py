import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand.text.decode import decode

TEXTS = ["x = 'é'\n", "# naïve café: 5 € “net”\ndef f(): ...\n", "a = [(-1, {})]  # ±\n" * 400]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", TEXTS, ids=["short", "prose", "symbols"])
def test_every_accepted_encoding_and_line_ending_reads_alike(text, encoding):
    for ending in ("\n", "\r\n", "\r"):
        assert decode(text.replace("\n", ending).encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text


@given(st.binary().map(lambda data: b"# \xe9 " + data.translate(None, b"\0\r")))
def test_other_bytes_are_windows_1252(data):
    assert decode(data) == data.decode("cp1252", "replace")


def test_a_binary_file_is_not_taken_for_utf_16():
    assert decode(b"SQLite format 3\0\x10\0\x01\x01" + bytes(100)).startswith("SQLite")
