"""Kotlin, and its calls to and from Java. `f#2` is the second overload of `f`."""

import pytest

from tests.indexer.analysis.marked import check, resolved, symbols


def test_java_and_kotlin_call_each_other():
    check("""
--- k/util.kt
package k
import j.Legacy
class Cart(val owner: Legacy) {
    companion object { fun empty(): Cart = TODO() }
}
object Shop { @JvmName("start") fun open() {} }
fun Cart.total() = owner.name.length //> calls j.Legacy.getName
class New : Legacy() { //> calls j.Legacy, inherits j.Legacy
    override fun run() {} //> overrides j.Legacy.run
    fun rename(other: Legacy) { other.name = "a" } //> calls j.Legacy.setName
}
--- j/Legacy.java
package j;
import k.*;
public class Legacy {
    private String name;
    public String getName() { return name; }
    public void setName(String name) {}
    public void run() {
        Cart cart = Cart.Companion.empty(); //> calls k.Cart.Companion.empty
        cart.getOwner().run(); //> calls k.Cart.owner, calls j.Legacy.run
        UtilKt.total(cart); //> calls k.total
        Shop.INSTANCE.start(); //> calls k.Shop.open
    }
}
""")


def test_extensions_and_lambdas_bring_their_receivers():
    check("""
--- lib.kt
package lib
class Page { fun title() {} }
class Row { fun title() {} }
fun page(name: String = "", build: Page.() -> Unit) = Page() //> calls lib.Page
fun Page.row(each: (Row) -> Unit) {}
val Page.first get() = Row() //> calls lib.Row
infix fun Row.join(other: Row) = other
--- app.kt
package app
import lib.*
import lib.page as make
fun main(rows: List<Row>) {
    make { //> calls lib.page
        title() //> calls lib.Page.title
        row { it.title() } //> calls lib.row, calls lib.Row.title
        first.apply { title() } //> calls lib.Row.title
    }
    Library.render { row { } } //> calls lib.row
    rows.map { it to it }.forEach { (a, b) ->
        (a join b).title() //> calls lib.join, calls lib.Row.title
    }
}
""")


def test_a_test_of_a_type_narrows_a_name():
    check("""
--- a.kt
package p
class A { fun f() {} }
class B { fun f() {} }
class C(val held: Any) {
    fun g(x: Any, y: Any) {
        if (x is A && held is B) { x.f(); held.f() } //> calls p.A.f, calls p.B.f
        when (x) {
            is A -> x.f() //> calls p.A.f
            is B -> x.f() //> calls p.B.f
        }
        if (y !is B) return
        y.f() //> calls p.B.f
    }
}
""")


def test_overloads_defaults_and_operators():
    source = """
--- a.kt
package p
interface Log { fun put(text: String, level: Int = 0) }
data class A(val n: Int) : Log {
    constructor(text: String) : this(1) //> calls p.A
    override fun put(text: String, level: Int) {}
    fun put(n: Long) {}
    operator fun plus(other: A) = this
    operator fun invoke() {}
}
typealias Alias = A
val held = Alias(1) //> calls p.Alias, calls p.A
fun use(a: A, run: () -> A) {
    held() //> calls p.held, calls p.A.invoke
    a.put("a") //> calls p.A.put
    run().put(n = 1L) //> calls p.A.put#2
    (a + A("b")).put(2) //> calls p.A.plus, calls p.A, calls p.A.A, calls p.A.put#2
    a() //> calls p.A.invoke
}
"""
    check(source, overloads=True)


@pytest.mark.parametrize(
    "source",
    [
        "class B\n  internal constructor(val a: A) {\n  fun g() = a.f() //> calls p.A.f\n}",
        "class B { fun g(a: A) = a.f() } //> calls p.A.f",
        "fun <T> id(n: Int): T = TODO()\nfun g() {\n  id<A>(1).f() //> calls p.id, calls p.A.f\n}",
        "fun g(a: A) = !a.f() //> calls p.A.f",
        "fun g(a: Any) = when (a) {\n  is A if true -> 1\n  else -> A() //> calls p.A\n}",
        'val a = $$"$b"\ncontext(a: A) fun g(b: A) = b.f() //> calls p.A.f',
    ],
)
def test_syntax_that_the_grammar_rejects_or_misreads_is_repaired(source):
    check(f"--- a.kt\npackage p\nclass A {{\n  fun f() = true\n}}\n{source}\n")


def test_tests_are_recognised():
    found = symbols("""
--- src/test/T.kt
package p
class T {
    @Test(timeout = 1) fun `adds up`() {}
    fun helper() {}
}
class S : FunSpec({
    test("sorts") { }
    "counts" { }
})
""")
    tests = [name for name, each in found.items() if each.is_test]
    assert tests == ["p.T.adds up", "p.S.sorts", "p.S.counts"]


def test_a_bases_arguments_see_the_constructors_properties():
    check("""
--- a.kt
package p
class Holder { fun mark() = 1 }
open class Base(n: Int)
class Block(private val holder: Holder) : Base( //> calls p.Base, references p.Holder
    holder.mark() //> calls p.Holder.mark, references p.Block.holder
)
""")


def test_an_actual_overrides_its_expect_so_that_calls_of_the_one_may_run_the_other():
    files = resolved("""
--- commonMain/a.kt
package p
expect fun encode(text: String): String
fun encode(text: String, times: Int) = text
--- jvmMain/a.kt
package p
actual fun encode(text: String) = text
--- other/a.kt
package q
fun encode(text: String) = text
""")
    edges = [each for each in files["jvmMain/a.kt"].edges if each.kind == "overrides"]
    assert [each.target for each in edges] == ["commonMain/a.kt::encode"]
