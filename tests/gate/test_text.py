import pytest

from firsthand_gate.answers import brief
from firsthand_gate.text import languages, rarity, shapes, terms

TRACE = """Traceback (most recent call last):
  File "/srv/app/jobs.py", line 12, in run
    total = rows[0]
IndexError: no rows"""


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        (TRACE, "error"),
        ("panic: boom", "error"),
        ("how many retries are there", "lookup"),
        ("In which region is the bucket?", "lookup"),
        ("how do I deploy?", "question"),
        ("Add a column to the orders table", "task"),
        ("Can you tidy the imports?", "task"),
        ("token expiry", "keywords"),
        ("when I save the page goes blank", "report"),
        ("The page goes blank. " * 20, "long report"),
        ("!!!", "keywords"),
    ],
)
def test_shapes(text, shape):
    assert shapes.of(text) == shape


@pytest.mark.parametrize(
    ("trace", "message"),
    [
        (TRACE, "IndexError: no rows"),
        ("x.Oops: bad\n\tat a.b.C.run(C.java:3)", "x.Oops: bad"),
        ("panic: bad\n\ngoroutine 1 [running]:\nmain.run(0x1)\n\t/src/m.go:3 +0x2f", "panic: bad"),
    ],
)
def test_frames_are_told_from_the_message(trace, message):
    assert shapes.without_frames(trace) == message


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Pourquoi les tests sont-ils si lents sur la branche ?", "French"),
        ("Wie starte ich den Server neu?", "German"),
        ("Почему падает сборка?", "a script other than Latin"),
        ("jest out of memory in CI", ""),
        ("de-dupe the la_config env var", ""),
        ("", ""),
    ],
)
def test_languages(text, language):
    assert languages.other_than_english(text) == language


def test_rarity_needs_no_model():
    common, rarer, unknown = (rarity.of(terms.stem(word)) for word in ("time", "invoices", "zqxv"))
    assert common < rarer < unknown == 1


def test_a_long_prompt_is_read_at_both_ends():
    prompt = f"Fix the nightly job.\n\n{'It is a long story. ' * 80}\n{TRACE}"
    assert brief.parts(prompt)[0] == "IndexError: no rows"
    assert brief.parts(prompt)[1].startswith("Fix the nightly job.")
