import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand_indexer.answers.anchors.fingerprints import Content, Digest

# The definition `f`, in several formats. The digest is the released one, and must never change.
FORMATS = {
    "a.py": [
        "@d\ndef f(a, b='x\"', *c):\n    '''Doc.'''\n    for (i, j) in a: yield (i, 0XFF, .5)\n"
        "    if (a and b): return f'{a!r:>3} it' 's' + r'\\d'\n",
        'import x\n\n\n@d\ndef f(\n    a,  # why\n    b="x\\"",\n    *c,\n):\n    """Other."""\n'
        "    for i, j in a:\n        yield i, 0xFF, 0.5\n\n    if a and \\\n  b:\n"
        '        return (\n f"{a!r:>3} its"\n + "\\\\d"\n)\n    # trailing\n',
    ],
    "a.tsx": [
        "export const f = x => { let t: | A | B = new C; return <p a='b'>one two {x}</p> }",
        "/** Doc. */\nexport const f = (x) => {\n  let t: A | B = new C();\n  return (\n"
        '    <p a="b">\n      one\n      two{" "}\n      {/* why */}{x}\n    </p>\n  );\n};\n',
    ],
    "a.js": [
        "function f(a){return {'k':[1,2],s:'it\\'s'}}",
        'function f(a,) {\n  // why\n  return { k: [1, 2,], s: "it\'s", };\n}',
    ],
    "a.go": [
        "package a\nvar f = g(1, (a+b), `x`)",
        'package a\nvar (\n  e = 1\n  // Doc.\n  f = g(\n1,\n    a + b, // why\n    "x",\n  )\n)',
    ],
    "a.php": [
        "<?php function f($a){return new C(['a\\b',($a)]);}",
        '<?php\n/** Doc. */\nfunction f(\n  $a,\n) {\n  # why\n  return new C(["a\\\\b", $a,]);\n}',
    ],
    "a.rs": [
        "#[inline] fn f(a: u8) { match a { 1 => g(a), _ => return } v![1, 2]; }",
        "#[inline]\n/// Doc.\nfn f(\n  a: u8,\n) {\n  match a {\n    1 => {\n      g(a)\n    }\n"
        "    _ => return,\n  }\n  v![\n1, 2,\n];\n}",
    ],
    "f.java": [
        "class f{int g(){return (1+2);}void h(){}}",
        "class f {\n void h() {}\n /* a */ int g() { return 1 + 2; }\n}",
    ],
    "a.cs": ["class f{int[] a={1,2};}", "/// Doc.\nclass f\n{\n  int[] a = { 1, 2, }; // why\n}"],
    "a.kt": [
        "fun f(a:Int)=g<A>(a){it}\nclass B { val c = 1 }",
        "/** Doc. */\nfun f(\n  a: Int,\n) =\n  g<A>(a) { // why\n    it\n  }\n",
    ],
    "a.rb": [
        "def f a\n g 'x', a\n a.each { |b| b }\nend",
        'def f(a)\n  # why\n  g("x", a)\n  a.each do |b|\n b\n end\nend',
    ],
    "a.c": ["int f(int a){return(a);}", "/* Doc. */\nint\nf(int a)\n{\n\treturn a; // why\n}"],
    "a.cc": ["int f(A& a){return a.b;}", "int f(A &a)\n{\n  return a.b;\n}"],
}
RELEASED = {
    "a.py": "17658f9d0d40aef66deb7870",
    "a.tsx": "5096d27c213343987b545c7d",
    "a.js": "2420b905134b66b056bd37cd",
    "a.go": "2bfe1c13138bbd8d3cc34eff",
    "a.php": "97f246f21baa275b1912e862",
    "a.rs": "016108ec005e4cd75594c1c9",
    "f.java": "f2b54d5c9c86abf1edd1c0cc",
    "a.cs": "a65bcec5edfd500245f6c2df",
    "a.kt": "bf6ab31290056e13f9687ca7",
    "a.rb": "c5ce46c0f555c6b9746b051f",
    "a.c": "e7200f3e3c3fc8ad6bc1cb77",
    "a.cc": "2d40b9ad73f68c31d0e550d6",
}


def digest(path, source, key="f"):
    found = Content(path, source if isinstance(source, bytes) else source.encode()).digest(key)
    assert found
    return found


@pytest.mark.parametrize("path", FORMATS)
def test_formatting_comments_and_position_do_not_count(path):
    first, second = FORMATS[path]
    windows = second.replace("\n", "\r\n").encode("utf-8-sig")
    assert {digest(path, each).hash for each in (first, second, windows)} == {RELEASED[path]}


@pytest.mark.parametrize(
    ("path", "template", "one", "other"),
    [
        ("a.py", "def f(): return @", "(a + b) * c", "a + b * c"),
        ("a.py", "def f(): return @", "(a,)", "(a)"),
        ("a.py", "def f(): return @", "a[b,]", "a[b]"),
        ("a.py", "def f(): return @", "g((a, b))", "g(a, b)"),
        ("a.py", "def f(): return @", "g()", "g"),
        ("a.py", "def f(): return @", "['a', 'b']", "['a' 'b']"),
        ("a.py", "def f(): return @", "'a b'", "'a  b'"),
        ("a.py", "def f(): return @", "'a'", "b'a'"),
        ("a.py", "def f(): return @", "'a'", "a"),
        ("a.py", "def f(): return @", "r'\\n'", "'\\n'"),
        ("a.py", "def f(): return @", "f'{a}'", "'{a}'"),
        ("a.py", "def f(): return @", "f'{a:.2f}'", "f'{a:.3f}'"),
        ("a.py", "def f(): return @", "1", "1.0"),
        ("a.py", "def f():\n if a:\n  b\n@c", "  ", " "),
        ("a.py", "@\ndef f(): pass", "@cache", ""),
        ("a.py", "f = @", "1", "2"),
        ("a.js", "function f() { @ }", "for (;a;) {}", "for (a;;) {}"),
        ("a.js", "function f() { @ }", "[a,,b]", "[a,b]"),
        ("a.js", "function f() { @ }", "return a", "return\na"),
        ("a.js", "function f() { @ }", "`${a}`", "'${a}'"),
        ("a.ts", "function f(a: @) {}", "A | B", "A & B"),
        ("a.php", "<?php function f() { return @; }", "'$a'", '"$a"'),
        ("a.php", "<?php function f() { return @; }", "'\\n'", '"\\n"'),
        ("a.kt", "fun f() = @", '"${a} ${b}"', '"${a}${b}"'),
        ("a.kt", "fun f() = @", "g<A?>(a)", "g<A>(a)"),
        ("a.rs", "fn f() { @ }", "a", "a;"),
        ("a.rs", "@ struct f;", "#[derive(A)]", "#[derive(B)]"),
        ("a.rb", "def f\n  g(<<~A)\n    @\n  A\nend", "one", "two"),
        ("a.c", "#define f(a) @\n", "a + 1", "a + 2"),
        ("a.go", "package a\nfunc f() { @ }", "a(); b()", "b(); a()"),
    ],
)
def test_a_change_of_meaning_counts(path, template, one, other):
    assert digest(path, template.replace("@", one)) != digest(path, template.replace("@", other))


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "1", "'a'", '"a"', "()"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *("({})", "({},)", "({}, {})", "[{}, {},]", "g({}, {})", "g({})", "a[{}]", "(-{})"),
                *("{} + {}", "{} * {}", "{} < {}", "(not {})", "({} and {})", "({} if {} else a)"),
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)


@given(EXPRESSIONS, EXPRESSIONS)
def test_python_s_own_parser_agrees_on_what_is_the_same(one, other):
    first, second = (f"def f():\n    return {each}\n" for each in (one, other))
    assert digest("a.py", first) == digest("a.py", ast.unparse(ast.parse(first)))
    is_same = ast.dump(ast.parse(first)) == ast.dump(ast.parse(second))
    assert (digest("a.py", first) == digest("a.py", second)) == is_same


def test_a_neighbour_on_the_same_line_does_not_count():
    one, other = (f"class A {{ f() {{}} g() {{ {each} }} }}" for each in "12")
    assert digest("a.ts", one, "A.f") == digest("a.ts", other, "A.f")
    assert digest("a.ts", one, "A") != digest("a.ts", other, "A")


def test_files_that_are_not_parsed():
    assert digest("a.txt", "a  \r\n\r\nb", "") == digest("a.txt", "a\nb\n", "")
    assert digest("a.yml", "a:\n b: 1", "") != digest("a.yml", "a:\nb: 1", "")
    assert digest("a.json", '{"a":[1]}', "") == digest("a.json", '{\n "a": [ 1 ]\n}', "")
    assert digest("a.png", b"\0\1\0\0", "") != digest("a.png", b"\0\2\0\0", "")


def test_deep_nesting_is_hashed():
    assert digest("a.py", "f = " + " + ".join("1" * 3000)) != digest("a.py", "f = 1")


def test_a_digest_of_another_version_is_not_misread():
    assert Digest.read(str(Digest("ab", "get /a/:id"))) == Digest("ab", "get /a/:id")
    assert Digest.read("2:ab:f") is None


@pytest.mark.parametrize(
    ("path", "one", "other"),
    [
        ("a.py", "def f() -> a[b, c] | d | e: g = 1", "def f() -> (a[b, c,]\n| d | e): (g) = 1"),
        (
            "a.php",
            "<?php function f() { g(<<< A\nx\nA); }",
            "<?php function f() { g(<<<A\n x\n A); }",
        ),
        ("a.ts", "type f = A | B", "type f =\n  | A\n  | B;"),
    ],
)
def test_what_formatters_do_to_long_lines_does_not_count(path, one, other):
    assert digest(path, one) == digest(path, other)


@pytest.mark.parametrize(
    ("path", "source", "key", "stored"),
    [
        ("A.java", "class A { void f() {} void f(int a) {} }", "A.f", "7c3bd935576ec706a59cc615"),
        ("A.java", "enum A { B { void f() {} }; void f() {} }", "A.f", "95effbd4621dd39d10f3b841"),
        (
            "A.java",
            "class A { void f() { new B() { void g() {} }; } }",
            "A.f.g",
            "96b793eae4b7a58f0c657015",
        ),
        (
            "A.java",
            "record A(int a) { A {} int a() { return 1; } }",
            "A.a",
            "cf964bf8a68072ae302cc688",
        ),
        (
            "A.cs",
            "namespace N; class A { int this[int i] { get { void f() {} } } }",
            "A.f",
            "957660c3890b3b56bc1f1f54",
        ),
        ("a.rs", "impl<T> B for &Vec<T> { fn f() {} }", "Vec.f", "90c265fcb8511162f0a742cd"),
        ("a.rs", "enum A { B { c: u8 } }", "A.c", "dcd4aac857080a46e138087f"),
        ("a.rs", "fn f() {} m! { fn f() {} }", "f", "90c265fcb8511162f0a742cd"),
        (
            "a.rb",
            "class A::B; attr_writer :f; def self.f; end; end",
            "B.f",
            "e765f3b288798ea6d69cc609",
        ),
        ("a.rb", "describe A do let(:f) {}; def f; end; end", "f", "32638f09aaccfc1ceaae0da8"),
        ("a.rb", "A = Struct.new(:b) do def f; end end", "f", "32638f09aaccfc1ceaae0da8"),
        ("a.c", "typedef struct a { int b; } a, *c;", "a", "28a35e05fb8d3a6799d9a3a8"),
        ("a.c", "int f; int f = 1;", "f", "853ea48e4705129cf8d7ea61"),
        (
            "tests/a.php",
            "<?php it('a', fn () => new class { function f() {} });",
            "class.f",
            "f75dd3db5542fc53938d9684",
        ),
        ("a.kt", "fun f() = 1 // why", "", "8b943cde577a18562b82be25"),
    ],
)
def test_what_0_2_0_stored_for_a_language_that_it_did_not_resolve_is_fresh(
    path, source, key, stored
):
    assert digest(path, source, key).hash == stored
