import json
from pathlib import Path

import pytest

from firsthand_indexer.domains.coverage.lines import lines_of, numbers_in, ranges
from firsthand_indexer.domains.coverage.mapping import PathMap
from firsthand_indexer.domains.coverage.shelf import read_report


def place(line):
    return {"start": {"line": line, "column": 0}, "end": {"line": line, "column": None}}


# In each, lines 2 and 5 of a.x ran and line 3 did not. Line 5 defines a function that never ran.
SAMPLES = {
    "lcov": "TN:\nSF:a.x\nFN:5,5,f,g\nFNDA:0,f,g\nDA:2,1,Zm9v\nDA:3,0\nDA:5,2e+06\nend_of_record\n",
    "lcov 2.2": "SF:a.x\nFNL:0,5,5\nFNA:0,0,f<a,b>\nFNL:1,2\nFNA:1,0,g\nFNA:1,3,h\n"
    "DA:2,1\nDA:3,0\nDA:5,1\nend_of_record\n",
    "cobertura": """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage><packages><package name="é"><classes>
<class filename="a.x"><lines><line number="2" hits="1"/><line number="3" hits="0"/></lines></class>
<class filename="a.x"><lines><line number="5" hits="1"/></lines>
<methods><method hits="0"><lines><line number="5" hits="0"/></lines></method></methods></class>
</classes></package></packages></coverage>
""",
    "istanbul": json.dumps(
        {
            "a.x": {
                "statementMap": dict(enumerate(map(place, (2, 3, 5, 5)))),
                "s": dict(enumerate((1, 0, 1, 0))),
                "fnMap": {0: {"decl": place(5), "loc": place(5)}},
                "f": {0: 0},
            }
        },
        indent=1,
    ),
    "clover": """<coverage generated="1"><project><package><file name="a.x">
<line num="2" type="stmt" count="3"/><line num="3" type="cond" count="0" falsecount="2"/>
<line num="5" type="cond" truecount="1" falsecount="0"/></file></package></project></coverage>
""",
    "go": "mode: set\na.x:2.1,2.9 1 1\na.x:3.1,3.9 1 0\nmode: set\na.x:2.1,2.9 1 0\n"
    "a.x:5.1,5.9 1 1\n",
}
SAVED = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: text.encode("latin-1"),
    "padded": lambda text: f"\n{text}\n\n".encode(),
}


def read(folder, content):
    (folder / "report").write_bytes(content)
    return read_report(folder / "report", 0, len(content))


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_reads_alike_however_it_was_saved(tmp_path, name, saved):
    reading = read(tmp_path, SAVED[saved](SAMPLES[name]))
    run = reading.report.files["a.x"]
    assert (reading.problem, [*numbers_in(run.covered)]) == ("", [2, 5])
    assert [*numbers_in(run.executable)] == [2, 3, 5]
    assert [*numbers_in(run.uncalled)] == ([] if name in ("clover", "go") else [5])


@pytest.mark.parametrize("name", SAMPLES)
def test_a_torn_report_is_a_problem_and_not_half_a_report(tmp_path, name):
    reading = read(tmp_path, SAMPLES[name][:-6].encode())
    assert reading.problem and not reading.report.files


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("SF:a\nDA:x,1\nend_of_record", "line 2 is not a valid DA record"),
        ("mode: set\na:1.1,99999999999.1 1 1", "the limit is 1,000,000"),
        ('{"a": {"statementMap": 3}}', "a field is missing or wrong"),
        ('{"a": {"path": 7, "statementMap": {}}}', "path is not text"),
        ("<coverage><class/></coverage>", "a field is missing or wrong"),
        ('<!DOCTYPE c [<!ENTITY a "b">]><coverage>&a;</coverage>', "declares XML entities"),
    ],
)
def test_damage_is_named(tmp_path, content, problem):
    assert problem in read(tmp_path, content.encode()).problem


def test_ranges_bridge_lines_that_cannot_run():
    assert ranges(lines_of([3, 5, 6, 9]), bridged=lines_of([2, 4, 7])) == ["3-6", "9"]


FILES = {"main.py", "src/app/util.py", "src/app/db.py", "tools/util.py", "web/src/a.js", "src/a.js"}


@pytest.mark.parametrize(
    ("expected", "folders", "report"),
    [
        ({"/repo/tools/util.py": "tools/util.py", "/repo/gone/db.py": None}, [], "r"),
        ({"/ci/x/src/app/util.py": "src/app/util.py", "/ci/x/main.py": "main.py"}, [], "r"),
        ({r"D:\a\x\src\app\db.py": "src/app/db.py", r".\main.py": "main.py"}, [], "r"),
        ({"example.com/m/v2/tools/util.py": "tools/util.py"}, [], "r"),
        # A common name follows its neighbours, and alone it is not guessed.
        ({"/srv/util.py": "src/app/util.py", "/srv/db.py": "src/app/db.py"}, [], "r"),
        ({"/srv/util.py": None}, [], "r"),
        (
            {"/ci/main.py": "main.py", "/ci/tools/util.py": "tools/util.py", "/ci/x/db.py": None},
            [],
            "r",
        ),
        ({"util.py": "tools/util.py"}, ["/ci/x/tools"], "r"),
        ({"src/a.js": "web/src/a.js"}, [], "web/coverage/lcov.info"),
        ({"/repo/.tox/lib/site-packages/app/db.py": "src/app/db.py"}, [], "r"),
        ({"/venv/site-packages/other/main.py": None, "node_modules/x/src/a.js": None}, [], "r"),
        ({"/usr/lib/python3/unittest/main.py": None, "/repo/main.py": "main.py"}, [], "r"),
        ({"/mapped/util.py": "tools/util.py", "../../etc/passwd": None}, [], "r"),
    ],
)
def test_paths_from_another_machine_are_mapped_back(expected, folders, report):
    placed = PathMap(Path("/repo"), FILES, {"/mapped": "tools"}).place(expected, folders, report)
    assert {path: placed.get(path) for path in expected} == expected
