"""Files as people and tools leave them: other encodings, errors, and no end of nesting."""

import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand_indexer.analysis.outline.reading import outline
from firsthand_indexer.analysis.parsing import is_config, language_of, parse
from firsthand_indexer.analysis.project import Project
from firsthand_indexer.answers.anchors.fingerprints import Content
from firsthand_indexer.domains.schema import embedded
from firsthand_indexer.syntax.text import MAX_SOURCE_BYTES
from tests.indexer.analysis.marked import project_of

SOURCE = '# Caf\xe9\n\x0c\ndef caf\xe9():\n    """D\xe9j\xe0 vu."""\n\ncaf\xe9()\n'


def edges_of(path, source):
    return project_of({path: source}).resolve(path).edges


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "latin-1", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_encodings_and_line_endings_change_nothing(encoding, ending):
    facts = parse("m.py", SOURCE.replace("\n", ending).encode(encoding))
    assert facts == parse("m.py", SOURCE.encode())
    assert [(d.name, d.line, d.doc) for d in facts.definitions[1:]] == [("café", 3, "Déjà vu.")]


@pytest.mark.parametrize("encoding", ["shift_jis", "gbk"])
def test_a_coding_cookie_is_obeyed(encoding):
    source = f"#!/usr/bin/python\n# -*- coding: {encoding} -*-\ndef 日本(): ...\n"
    assert parse("m.py", source.encode(encoding)).definitions[1].name == "日本"


@pytest.mark.parametrize("cookie", ["nonsense", "hex", "utf-16"])
def test_a_wrong_cookie_is_not(cookie):
    source = f"# coding: {cookie}\ndef café(): ...\n"
    for padding in ("", "\n"):
        assert parse("m.py", (source + padding).encode("latin-1")).definitions[1].name == "café"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (b"\x7fELF\0\0\0\x01" * 9, "binary"),
        (b"var a=1;" * 999, "minified"),
        ((b"f(a,b);" * 200 + b"x=`\n`;") * 9, "minified"),
        (b"\n" * (MAX_SOURCE_BYTES + 1), "larger than 4 MB"),
    ],
    ids=["binary", "minified", "bundle", "huge"],
)
def test_what_is_not_source_is_skipped_with_its_reason(source, reason):
    facts = parse("a.js", source)
    assert (facts.skipped, facts.notes, len(facts.definitions)) == (True, (reason,), 1)


@pytest.mark.parametrize("indent", [" ", "\t"])
def test_python_blocks_too_deep_for_the_grammar_are_refused(indent):
    def nested(depth):
        blocks = "".join(f"{indent * level}if x:\n" for level in range(depth))
        return f"def f(): ...\n{blocks}{indent * depth}f('a')\n"

    assert parse("m.py", nested(700).encode()).notes == ("nested too deeply",)
    assert outline("m.py", nested(700).encode()) == ()
    assert embedded.read("m.py", f"{nested(700)}q = 'SELECT a FROM b'".encode()).accesses == ()
    assert Content("m.py", nested(700).encode()).digest("") is not None
    assert [edge.line for edge in edges_of("m.py", nested(250))] == [252]


def test_a_generated_barrel_on_one_line_is_not_minified():
    names = ", ".join(f"name{number}" for number in range(500))
    assert len(parse("index.ts", f"export {{ {names} }} from './api'".encode()).exports) == 500


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("m.py", "def a(): ...\nx = = 1\ndef b():\n    a()\n"),
        ("m.ts", "function a() {}\nlet = = 1;\nfunction b() {\n  a()\n}\n"),
    ],
)
def test_a_syntax_error_costs_only_its_own_line(path, source):
    assert "syntax error near line 2" in parse(path, source.encode()).notes[0]
    calls = [(e.source, e.target) for e in edges_of(path, source) if e.kind == "calls"]
    assert calls == [(f"{path}::b", f"{path}::a")]


@pytest.mark.parametrize(
    ("path", "opening", "closing"),
    [
        ("m.py", "(\n", ")"),
        ("m.py", "g(\n", ")"),
        ("m.py", "[\n", "]"),
        ("m.py", "", "\\\n.g()"),
        ("m.py", "", "\\\n + 1"),
        ("m.py", "g(lambda:\n", ")"),
        ("m.py", "list[\n", "]"),
        ("m.ts", "(\n", ")"),
        ("m.ts", "g(() =>\n", ")"),
        ("m.ts", "{a:\n", "}"),
        ("m.ts", "", "\n.g()"),
        ("m.ts", "", "\n&& x"),
        ("m.ts", "x ? 1 :\n", ""),
        ("m.tsx", "<a>{\n", "}</a>"),
    ],
)
def test_the_call_at_the_bottom_of_deep_nesting_is_found(path, opening, closing):
    header = "def f(): ...\n" if path == "m.py" else "function f() {}\n"
    edges = edges_of(path, f"{header}x = {opening * 1200}f(){closing * 1200}\n")
    assert [edge.target for edge in edges if edge.kind == "calls"] == [f"{path}::f"]


@pytest.mark.parametrize(
    ("path", "link", "use"),
    [
        ("m.py", "class A{0}(A{1}): ...", "A0().f()"),
        ("m.py", "def a{0}(x): return a{1}(x).g(x)", "a0(1).f()"),
        ("m.py", "A{0}: 'list[A{1}]' = A{1}", "A0.f()"),
        ("m.ts", "type A{0}<T> = A{1}<[T, T]> | A{1}<T[]>", "(x as A0<1>).f()"),
        ("m.ts", "const a{0} = {{ ...a{1}, ...a{1}, ...a{1}, ...a0 }}", "a0.f()"),
        ("m.ts", "const a{0} = <T>(x: () => T) => a{1}(() => a{1}(x))", "a0(g).f()"),
    ],
)
def test_an_endless_chain_of_inference_is_given_up(path, link, use):
    source = "\n".join([use + ";", *(link.format(n, n + 1) for n in range(400))])
    assert not [edge for edge in edges_of(path, source) if edge.target.endswith(".f")]


def examples(*names):
    texts = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)
    blocks = (block for text in texts for block in text.split('"""')[3::2])
    return [re.sub(r"(?m)^    |^ *--- .*", "", block) for block in blocks if len(block) > 200]


EXAMPLES = [("m.py", text) for text in examples("test_python.py", "test_python_types.py")] + [
    (path, text)
    for text in examples("test_typescript.py", "test_typescript_types.py")
    for path in ("m.tsx", "m.js")
]


@settings(max_examples=400)
@given(st.sampled_from(EXAMPLES), st.randoms(use_true_random=False))
def test_half_typed_code_is_read_and_resolved(example, random):
    path, text = example
    tokens = re.findall(r"\w+|\s+|.", text)
    for _ in range(8):
        at = random.randrange(len(tokens))
        tokens[at : at + random.randrange(3)] = [random.choice(tokens)] * random.randrange(2)
    facts = parse(path, "".join(tokens).encode())
    assert not facts.skipped, facts.notes
    resolution = Project([facts], {}).resolve(path)
    ids = {symbol.id for symbol in resolution.symbols}
    assert all(edge.source in ids and edge.target in ids for edge in resolution.edges)


def test_facts_survive_the_trip_between_processes():
    facts = parse("m.py", SOURCE.encode())
    assert pickle.loads(pickle.dumps(facts)) == facts


def test_files_are_known_by_their_names():
    assert language_of("a/B.PY").name == "python"
    assert language_of("py") is language_of("a.py/notes") is None
    assert is_config("web/tsconfig.app.json")
    assert not is_config("package.json/a.json")
