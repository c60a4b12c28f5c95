"""Java, and with it the rules that Kotlin and C# share. `f#2` is the second overload of `f`."""

from tests.indexer.analysis.marked import check, symbols


def test_names_are_found_through_packages_imports_and_enclosing_classes():
    check("""
--- a/Util.java
package a;
public class Util { public static void go() {} public static class In { public void run() {} } }
--- a/List.java
package a;
public class List { public void add() {} }
--- b/Util.java
package b;
class Util { static void go() {} static void stop() {} }
--- b/Main.java
package b;
import a.Util.In; //> imports a.Util.In
import a.*;
import java.util.List;
import static b.Util.stop; //> imports b.Util.stop
class Main {
    void own() {}
    class Inner { void f(In in, List list) {
        Util.go(); //> calls b.Util.go
        a.Util.go(); //> calls a.Util.go
        stop(); //> calls b.Util.stop
        in.run(); //> calls a.Util.In.run
        list.add();
        own(); //> calls b.Main.own
        Main.this.own(); //> calls b.Main.own
    } }
}
""")


def test_each_overload_is_its_own_target():
    source = """
--- A.java
package p;
class Base {} class Sub extends Base {}
class A {
    A() { this(1); } //> calls p.A.A#2
    A(int n) {}
    void f(long n) {} void f(Integer n) {} void f(String s) {} void f(Object... rest) {}
    void g(Base b) {} void g(Sub s) {} void g(java.io.Reader r) {} void g(java.io.File f) {}
    void h(Month m) {} void h(DayOfWeek d) {}
    void use(Base base, Integer boxed, java.io.StringReader text) {
        f(1); //> calls p.A.f
        f(boxed); //> calls p.A.f#2
        f("a" + 1); //> calls p.A.f#3
        f(base, 2); //> calls p.A.f#4
        g(base); //> calls p.A.g
        g(new Sub()); //> calls p.A.g#2, calls p.Sub
        g(text); //> calls p.A.g#3
        g(Lib.any()); //> calls? p.A.g, calls? p.A.g#2, calls? p.A.g#3, calls? p.A.g#4
        h(DayOfWeek.MONDAY); //> calls p.A.h#2
        new A(2); //> calls p.A, calls p.A.A#2
    }
}
"""
    check(source, overloads=True)


def test_types_are_carried_through_generics_lambdas_and_the_standard_library():
    check("""
--- A.java
package p;
import java.util.*;
interface Maker<T> { T make(Item from); }
class Item { Item next() { return this; } void ship() {} }
class Other { void ship() {} void next() {} }
class Builder<B extends Builder<B>> { B with() { return null; } }
class Sub extends Builder<Sub> { void build() {} }
class A {
    <T> T apply(Maker<T> maker) { return null; }
    void f(List<Item> items, Map<String, Other[]> others, Sub sub, Object any) {
        items.get(0).ship(); //> calls p.Item.ship
        for (var each : others.values()) each[0].ship(); //> calls p.Other.ship
        items.stream().map(Item::next) //> calls p.Item.next
            .forEach(each -> each.ship()); //> calls p.Item.ship
        apply(from -> from.next()) //> calls p.A.apply, calls p.Item.next
            .ship(); //> calls p.Item.ship
        sub.with().build(); //> calls p.Builder.with, calls p.Sub.build
        if (any instanceof Other other) other.ship(); //> calls p.Other.ship
        Lib.load().ship(); //> calls? p.Item.ship, calls? p.Other.ship
    }
}
""")


def test_a_method_overrides_the_overload_with_its_parameters():
    source = """
--- A.java
package p;
interface Sink<T> { void put(T one); void put(T one, int n); }
class Base { void log() {} private void hidden() {} }
class A extends Base implements Sink<String> { //> inherits p.Base, implements p.Sink
    public void put(String one, int n) {} //> overrides p.Sink.put#2
    public void put(int other) {}
    void hidden() {}
    void log() { super.log(); } //> overrides p.Base.log, calls p.Base.log
    Object sink = new Sink<Base>() { //> implements p.Sink, calls p.Sink
        public void put(Base one) { put(one, 1); } //> overrides p.Sink.put, calls p.Sink.put#2
    };
}
"""
    check(source, overloads=True)


def test_methods_that_a_compiler_writes_lead_to_their_fields():
    check("""
--- A.java
package p;
record Point(Unit unit) {}
enum Unit { CM; void show() {} }
@Data @Builder class Order { private Point origin; }
--- B.java
package p;
interface Orders extends JpaRepository<Order, Long> {}
class A { void f(Orders orders) {
    orders.findById(1L).orElseThrow().getOrigin() //> calls p.Order.origin
        .unit().show(); //> calls p.Point.unit, calls p.Unit.show
    Order.builder().origin(null) //> calls p.Order, calls p.Order.origin
        .build().setOrigin(null); //> calls p.Order.origin
    Unit.values()[0].show(); //> calls p.Unit.show
} }
""")


def test_the_nearest_of_two_modules_that_define_a_class_is_meant():
    check("""
--- one/src/A.java
package p;
class A { static void f() {} }
--- two/src/A.java
package p;
class A { static void g() {} }
--- two/src/B.java
package p;
class B { { A.g(); } } //> calls p.A.g
""")


def test_tests_are_recognised_with_their_set_up():
    source = """
--- m/src/test/java/T.java
package p;
class Base { @BeforeEach void start() {} }
class T extends Base {
    /** Adds. */
    @ParameterizedTest
    void adds(int a) {} //> uses_fixture p.Base.start
    void helper() {}
}
class Old extends TestCase { public void testAdds() {} }
"""
    check(source)
    found = symbols(source)
    assert [name for name, each in found.items() if each.is_test] == ["p.T.adds", "p.Old.testAdds"]
    assert (found["p.T.adds"].signature, found["p.T.adds"].doc) == ("void adds(int a)", "Adds.")


def test_a_long_chain_is_resolved_to_its_end():
    chain = ".f() //> calls p.A.f\n" * 200
    check(f"--- A.java\npackage p;\nclass A {{ A f() {{ return this\n{chain}; }} }}\n")


def test_an_array_is_an_object_and_no_iterable():
    check(
        """
--- A.java
package p;
class A {
    void put(Iterable<?> items) {}
    void put(Object one) {}
    void run(String[] names, java.util.List<String> list) {
        put(names); //> calls p.A.put#2
        put(list); //> calls p.A.put
    }
}
""",
        overloads=True,
    )
