"""C#. `F#2` is the second overload of `F`."""

from tests.indexer.analysis.marked import check, symbols


def test_names_are_found_through_namespaces_and_every_kind_of_using():
    check("""
--- Lib/Lib.cs
namespace A { public class Outer { public static void F() {} } }
--- Lib/G.cs
namespace G { public class Global { public static void F() {} } }
--- Lib/P.cs
namespace P { public class Project { public static void F() {} } }
--- Lib/S.cs
namespace S { public class Statics { public static void Bare() {} } }
--- App/App.csproj
<Project><ItemGroup><Using Include="P" /></ItemGroup></Project>
--- App/Usings.cs
global using G;
--- App/Main.cs
using static S.Statics;
using Alias = S.Statics;
namespace A.B;
class Main { void Run() {
    Outer.F(); //> calls A.Outer.F
    Global.F(); //> calls G.Global.F
    Project.F(); //> calls P.Project.F
    Bare(); //> calls S.Statics.Bare
    Alias.Bare(); //> calls S.Statics.Bare
    Later(); //> calls A.B.Main.Run.Later
    void Later() {}
} }
--- Other/Other.csproj
<Project />
--- Other/Main.cs
class Main { void Run() { Global.F(); } }
""")


def test_extension_methods_are_chosen_by_their_receiver():
    source = """
--- E.cs
namespace E;
public class Box<T> { public void Own() {} }
public static class X {
    public static Box<T> Tag<T>(this Box<T> box, int n = 0) => box;
    public static Box<string> Tag(this Box<string> box) => box;
    public static void Own<T>(this Box<T> box) {}
    public static IServiceCollection AddShop(this IServiceCollection all) => all;
    extension(string text) { public void Shout() {} }
}
--- U.cs
using E;
class U { void F(Box<int> ints, Box<string> texts, WebApplicationBuilder builder) {
    ints.Tag().Own(); //> calls E.X.Tag, calls E.Box.Own
    texts?.Tag(); //> calls E.X.Tag#2
    texts.Tag(n: 1); //> calls E.X.Tag
    X.Own(ints); //> calls E.X.Own
    builder.Services.AddShop(); //> calls E.X.AddShop
    "a".Shout(); //> calls E.X.Shout
} }
--- V.cs
class V { void F(E.Box<int> ints) { ints.Tag(); } }
"""
    check(source, overloads=True)


def test_the_parts_of_a_class_are_one_and_generic_namesakes_are_not():
    check("""
--- A.cs
namespace N;
interface IRun { void Run(); }
class Base { protected void Log() {} public virtual void Stop() {} public void Hide() {} }
class Base<T> { protected void Log() {} }
partial class A : Base { void Own() { Part(); } } //> calls N.A.Part, inherits N.Base
--- A.More.cs
namespace N;
partial class A : IRun { //> implements N.IRun
    void Part() { Own(); Log(); } //> calls N.A.Own, calls N.Base.Log
    void IRun.Run() {} //> overrides N.IRun.Run
    public override void Stop() {} //> overrides N.Base.Stop
    public new void Hide() {}
}
""")


def test_types_are_carried_through_linq_tasks_patterns_and_tuples():
    check("""
--- A.cs
namespace N;
record Item(Item Next) { public void Use() {} }
class Other { public void Use() {} public Item this[int n] => null; }
class A {
    Task<List<Item>> Load() => null;
    async Task F(Dictionary<string, Other> others, (Item First, Other) pair, object any) {
        var items = await Load().ConfigureAwait(false); //> calls N.A.Load
        items.Where(x => x.Next != null).Select(x => x.Next).First().Use(); //> calls N.Item.Use
        foreach (var (_, other) in others) other.Use(); //> calls N.Other.Use
        if (others.TryGetValue("a", out var found)) found.Use(); //> calls N.Other.Use
        found[0].Use(); //> calls N.Other.this[], calls N.Item.Use
        pair.First.Use(); //> calls N.Item.Use
        if (any is Item { Next: var next }) next.Use(); //> calls N.Item.Use
        (from each in items select new { each.Next }).Last().Next.Use(); //> calls N.Item.Use
        Other made = new(); //> calls N.Other
    }
}
""")


def test_overloads_differ_by_delegates_nullables_and_conversions():
    source = """
--- A.cs
namespace N;
class Id { public static implicit operator Id(string text) => null; }
class A {
    void F(Action run) {} void F(Func<int> run) {} void F(Func<int, Task> run) {}
    void G(int n) {} void G(int? n) {} void G(Id id) {} void G<T>(params T[] all) {}
    Task Go() => null; Task<int> Count() => null;
    void H(Func<A, Task> run) {} void H<T>(Func<A, Task<T>> run) {}
    void Use(int? maybe) {
        H(a => a.Go()); //> calls N.A.H, calls N.A.Go
        H(a => a.Count()); //> calls N.A.H#2, calls N.A.Count
        H(async a => await a.Go()); //> calls N.A.H, calls N.A.Go
        H(async a => { return await a.Count(); }); //> calls N.A.H#2, calls N.A.Count
        F(() => { }); //> calls N.A.F
        F(() => 1); //> calls N.A.F#2
        F(async n => { }); //> calls N.A.F#3
        G(1); //> calls N.A.G
        G(maybe); //> calls N.A.G#2
        G(id: "a"); //> calls N.A.G#3
        G(1, 2); //> calls N.A.G#4
    }
}
"""
    check(source, overloads=True)


def test_tests_are_recognised_with_their_set_up():
    source = """
--- T.cs
namespace N;
class RetryAttribute {}
class T {
    public T() {}
    /// <summary>
    /// Adds.
    [Fact, Retry] //> references N.RetryAttribute
    public void Adds() {} //> uses_fixture N.T.T
    public void Helper() {}
}
"""
    check(source)
    tests = [each for each in symbols(source).values() if each.is_test]
    assert [(each.signature, each.doc) for each in tests] == [("public void Adds()", "Adds.")]
