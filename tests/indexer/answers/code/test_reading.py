import pytest

from firsthand import FirsthandError
from firsthand.messages.code import DefsRequest, RefsRequest
from firsthand_gateway.operations import OPERATIONS
from firsthand_indexer.answers.code import reading, sites
from tests.harness import write
from tests.indexer.indexing import indexer, places, view_of

STEPS = "".join(f"        self.step({number})\n" for number in range(60))
FILES = {
    "app/jobs.py": (
        "import functools\r\n\r\n@functools.cache\r\ndef small():\r\n    return 'Café'\r\n\r\n"
        f"class Big:\n    def run(self):\n{STEPS}    def step(self, number):\n        pass\n"
    ),
    "notes, old.md": "one\nRetry twice\nretrying\n" + "a" * 60 + "!\n",
}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    with indexer(tmp_path_factory.mktemp("home")) as trees:
        yield view_of(trees, write(tmp_path_factory.mktemp("app"), FILES))


def defs(view, symbol, **options):
    request = DefsRequest(symbol=symbol, **options)
    return reading.defs(view, request, lambda each: sites.defs(view, each))


def test_several_bodies_come_with_line_numbers_and_a_missing_name_is_said(view):
    answer = defs(view, "small, Big.step, absent", source=True)
    assert [each.source for each in answer.results] == [
        "3 @functools.cache\n4 def small():\n5     return 'Café'",
        "69     def step(self, number):\n70         pass",
    ]
    assert "'absent' was not found" in answer.notes[0]
    assert not any(each.source for each in defs(view, "small, Big").results)


def test_over_the_budget_a_class_is_outlined_and_a_function_says_how_to_go_on(view):
    small, big, run = defs(view, "small, Big, run", source=True, budget=100).results
    assert small.source.endswith("'Café'")
    assert not small.source_note
    assert big.source == "8-68 def run(self)\n69-70 def step(self, number)"
    assert "outlines its members" in big.source_note
    assert len(small.source + big.source + run.source) <= 400
    rest = run.source_note.split(" for ")[1].split()[0]
    whole = defs(view, "run", source=True).results[0].source
    assert f"{run.source}\n{defs(view, rest).results[0].source}" == whole


def test_any_file_can_be_read(view):
    assert defs(view, "notes, old.md:2-3").results[0].source == "2 Retry twice\n3 retrying"
    assert defs(view, "notes, old.md", source=True).results[0].end_line == 4
    assert defs(view, "app/jobs.py", source=True).results[0].source.startswith("1 import")
    assert defs(view, "app/", source=True).entries[0].name == "jobs.py"
    with pytest.raises(FirsthandError, match="from 1 to 70"):
        defs(view, "app/jobs.py:80-90")


@pytest.mark.parametrize(
    ("text", "options", "lines"),
    [
        ("retry", {}, [3]),
        ("retry", {"ignore_case": True}, [2, 3]),
        ("retry", {"ignore_case": True, "whole_word": True}, [2]),
        ("CAFÉ", {"ignore_case": True}, [5]),
        (r"step\(5[89]\)$", {"regex": True}, [67, 68]),
        (r"step\(5[89]\)$", {}, []),
        ("one|number", {"regex": True, "path": "*.md"}, [1]),
        ("one|number", {"regex": True, "path": "app"}, [69]),
    ],
)
def test_options_of_a_text_search(view, text, options, lines):
    found = sites.lines_with(view, RefsRequest(symbol=text, text=True, **options)).results
    assert [int(place.rpartition(":")[2]) for place in places(found)] == lines


def test_lines_are_grouped_under_their_symbol(view):
    request = RefsRequest(symbol=r"step\(5[89]", regex=True)
    text = OPERATIONS["refs"].render(request, sites.lines_with(view, request))
    assert text.endswith("app/jobs.py\n  Big.run:\n    67 self.step(58)\n    68 self.step(59)")


@pytest.mark.parametrize(
    ("pattern", "message"), [("(", "not a regular"), ("(a|aa)+$", "took over")]
)
def test_a_bad_pattern_is_refused(view, monkeypatch, pattern, message):
    monkeypatch.setattr("firsthand_indexer.answers.code.text.MATCH_SECONDS", 0.05)
    with pytest.raises(FirsthandError, match=message):
        sites.lines_with(view, RefsRequest(symbol=pattern, regex=True))
