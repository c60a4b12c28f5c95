"""In Java, Kotlin and C# a name means all of its overloads, and a line or a parameter list one."""

import pytest

from firsthand.errors import NotFound
from firsthand.messages.code import CallsRequest, ImplsRequest, RefsRequest
from firsthand_indexer.answers.code import sites
from firsthand_indexer.model.overloads import parameter_types
from tests.harness import write
from tests.indexer.indexing import indexer, view_of

FILES = {
    "Cart.java": """package shop;
class Cart {
    Cart(int size) {}
    void add(int id) {}
    void add(java.util.List<String> names, String... more) {}
    void fill() {
        add(1);
        add(java.util.List.of("a"));
        new Cart(1);
    }
}
enum Unit { CM { void show() {} }; void show() {} }
""",
    "Job.cs": "namespace N;\npartial class Job {}\nclass User { Job job; }\n",
    "Job.More.cs": "namespace N;\npublic partial class Job : IDisposable {}\n",
}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    with indexer(tmp_path_factory.mktemp("home")) as trees:
        yield view_of(trees, write(tmp_path_factory.mktemp("shop"), FILES))


@pytest.mark.parametrize(
    ("text", "lines", "note"),
    [
        ("Cart.add", [7, 8], "This covers 2 overloads"),
        ("add()", [7, 8], "This covers 2 overloads"),
        ("Cart.java:4", [7], "one of 2 overloads"),
        ("shop.Cart.add(int)", [7], "one of 2 overloads"),
        ("add(List<String>, String...)", [8], "one of 2 overloads"),
        ("Cart#add(java.util.List,String[])", [8], "one of 2 overloads"),
        ("Cart", [9], ""),
        ("Cart.Cart(int)", [9], ""),
    ],
)
def test_callers_are_those_of_the_overloads_that_were_named(view, text, lines, note):
    answer = sites.callers(view, CallsRequest(symbol=text))
    assert [each.line for each in answer.results] == lines
    assert note in " ".join(answer.notes)


def test_parameters_that_no_overload_has_are_answered_with_those_that_exist(view):
    with pytest.raises(
        NotFound, match=r"mean Cart.add\(int\), Cart.add\(List<String>, String...\)"
    ):
        view.find("Cart.add(long)")


def test_a_construction_is_one_callee(view):
    answer = sites.callees(view, CallsRequest(symbol="Cart.fill"))
    assert [each.symbol for each in answer.results if each.line == 9] == ["shop.Cart.Cart"]


def test_an_enum_constant_s_method_implements_the_enum_s(view):
    assert sites.impls(view, ImplsRequest(symbol="Unit.show")).total == 1


def test_each_part_of_a_class_has_all_its_uses(view):
    assert sites.refs(view, RefsRequest(symbol="Job.More.cs:2")).total == 1


@pytest.mark.parametrize(
    ("signature", "types"),
    [
        (
            '@A(f = 1) <T> void f(final @B("a,b") Map<T, int[]> m, int c[])',
            ["Map<T,int[]>", "int[]"],
        ),
        ("fun A.f(a: Int = if (b < 1) 2 else 3, vararg g: (A, B) -> C?)", ["Int", "(A,B)->C?"]),
        ("static R f<R>(this A.B a, [In] out int? b, params R[] c)", ["B", "out int?", "R[]"]),
    ],
)
def test_parameter_types_are_read_from_a_signature(signature, types):
    assert parameter_types("f", signature) == types
