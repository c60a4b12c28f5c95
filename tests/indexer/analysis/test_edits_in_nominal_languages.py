"""Java, Kotlin and C# record all that their answers rest on, and survive half-written code."""

from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand_indexer.analysis.parsing import parse
from tests.indexer.analysis.marked import project_of, split

FILES = split("""
--- a/Base.java
package a;
public class Base {
public Base log(int a) { return this; }
public Base log(String a) { return this; }
public Job getJob() { return null; }
}
--- a/Job.kt
package a
class Job(val n: Int)
fun interface Step { fun Job.go(base: Base) }
fun Job.name() = "job"
fun Job.count() = n
fun each(step: Step) {}
--- b/use.kt
package b
import a.*
fun use(base: Base) = base.log(base.job.name()).log(base.job.count())
fun more() = each { it.log(name()) }
class Sub : Base() { override fun log(a: Int) = use(this) }
--- Usings.cs
global using N;
global using static N.More;
--- A.cs
namespace N;
public partial class A { public A Own() => Part(); }
public class Top { public void Log() {} }
public static class More { public static A Make() => new(); }
public static class X { public static A Tag(this A a) => a; }
--- A.Part.cs
namespace N;
public partial class A : Top {}
public partial class A { A Part() => this; }
--- Main.cs
Make().Own().Tag().Log();
""")
PATHS = st.sampled_from(sorted(FILES))


def assert_as_fresh(edits):
    files = dict(FILES)
    project = project_of(files)
    held = {path: project.resolve(path) for path in files}
    for path, text in edits:
        files[path] = text
        change = project.update({path: parse(path, text.encode())})
        held |= {p: project.resolve(p) for p, old in held.items() if change.affects(p, old.reads)}
    fresh = project_of(files)
    assert held == {path: fresh.resolve(path) for path in files}
    assert not [each.notes for each in fresh.files.values() if each.skipped]


def test_after_any_line_is_dropped_the_answers_equal_a_fresh_project_s():
    for path, text in FILES.items():
        for line in text.splitlines(keepends=True):
            assert_as_fresh([(path, text.replace(line, ""))])
            assert_as_fresh([(path, text.replace(line, "")), (path, text)])


@settings(max_examples=40)
@given(PATHS, st.integers(0, 150), st.integers(1, 8))
def test_half_written_code_is_read(path, start, size):
    assert_as_fresh([(path, FILES[path][:start] + FILES[path][start + size :])])
