"""The benchmark counts as its page says."""

import json

from bench import calls
from tests.harness import write

SOURCE = """\
def right(): ...
def wrong(): ...
def missed(): ...
right()
wrong()
getattr(__main__, "missed")()
right()
"""
TRUTH = [(4, "right", "m.py:1"), (5, "wrong", "elsewhere"), (6, "missed", "m.py:3")]


def test_found_and_right_leave_out_what_the_truth_does_not_judge(tmp_path, monkeypatch, capsys):
    rows = [{"path": "m.py", "line": line, "name": name, "target": to} for line, name, to in TRUTH]
    write(tmp_path, {"m.py": SOURCE, "truth.jsonl": "\n".join(map(json.dumps, rows))})
    monkeypatch.setattr("sys.argv", ["calls", str(tmp_path), str(tmp_path / "truth.jsonl")])
    calls.main()
    assert capsys.readouterr().out.splitlines()[:2] == [
        "found 0.500 (1 of 2)",
        "right 0.500 (1 of 2)",
    ]


def test_a_trace_allows_an_overridden_method_and_a_constructor(tmp_path, monkeypatch, capsys):
    source = "class A\n def initialize; end\n def f; end\n def g = f\nend\n"
    source += "class B < A\n def f; end\nend\nB.new.g\n"
    truth = [(4, "f", "m.rb:7"), (9, "initialize", "m.rb:2"), (9, "g", "elsewhere")]
    rows = [{"path": "m.rb", "line": line, "name": name, "target": to} for line, name, to in truth]
    write(tmp_path, {"m.rb": source, "truth.jsonl": "\n".join(map(json.dumps, rows))})
    arguments = [str(tmp_path), str(tmp_path / "truth.jsonl"), "--traced"]
    monkeypatch.setattr("sys.argv", ["calls", *arguments])
    calls.main()
    assert capsys.readouterr().out.splitlines()[:2] == [
        "found 1.000 (2 of 2)",
        "right 0.667 (2 of 3)",
    ]
