from firsthand_indexer.analysis.parsing import parse
from tests.indexer.analysis.marked import check, project_of, resolved, split, symbols

MODULE = """
--- go.mod
module example.com/shop // the root

go 1.24
"""


def check_module(text):
    check(MODULE + text)


def test_packages_are_found_through_their_module():
    check_module("""
--- tools/go.mod
module "example.com/shop/tools/v2"
--- tools/lint.go
package linter
func Run() {}
--- store/open.go
package store
func Open() { connect() } //> calls store.connect
--- store/connect.go
package store
func connect() {}
--- errors/errors.go
package errors
func New() {}
--- main.go
package main
import (
    "errors"
    "example.com/shop/store" //> imports store
    db "example.com/shop/store" //> imports store
    . "example.com/shop/store" //> imports store
    "example.com/shop/tools/v2" //> imports linter
)
func main() {
    store.Open() //> calls store.Open
    db.Open() //> calls store.Open
    Open() //> calls store.Open
    linter.Run() //> calls linter.Run
    errors.New()
    store := errors.New()
    store.Open()
}
""")


def test_a_folder_may_hold_several_packages():
    check_module("""
--- a/a.go
package a
func setup() {}
func Run() { setup() } //> calls a.setup
--- a/help_test.go
package a_test
func setup() {}
--- a/a_test.go
package a_test
import "example.com/shop/a"
func TestRun() {
    setup() //> calls a_test.setup
    a.Run() //> calls a.Run
}
""")


def test_receivers_take_their_type_from_every_kind_of_declaration():
    check_module("""
--- cart.go
package shop
type Cart struct { Items []*Item; byName map[string]Item; feed chan Item }
type Items []Item
type Maker func() *Item
type Alias = Item
func Load() (*Cart, error) { return nil, nil }
var shared = &Item{}
--- item.go
package shop
func (i *Item) Price() int { return 0 }
type Item struct{}
type Other struct{}
func (Other) Price() int { return 0 }
--- use.go
package shop
import "iter"
func (c *Cart) Total(x any, list Items, make2 Maker, seq iter.Seq[Item], rest ...Alias) {
    cart, err := Load() //> calls shop.Load
    cart.Total() //> calls shop.Cart.Total
    err.Price()
    for _, item := range c.Items { item.Price() } //> calls shop.Item.Price
    for item := range c.feed { item.Price() } //> calls shop.Item.Price
    for item := range seq { item.Price() } //> calls shop.Item.Price
    found, ok := c.byName["a"]
    found.Price() //> calls shop.Item.Price
    (<-c.feed).Price() //> calls shop.Item.Price
    list[1:][0].Price() //> calls shop.Item.Price
    rest[0].Price() //> calls shop.Item.Price
    make2().Price() //> calls shop.Item.Price
    shared.Price() //> calls shop.Item.Price
    new(Other).Price() //> calls shop.Other.Price
    x.(Other).Price() //> calls shop.Other.Price
    Other(found).Price() //> calls shop.Other, calls shop.Other.Price
    switch v := x.(type) {
    case *Item: v.Price() //> calls shop.Item.Price
    case Other: v.Price() //> calls shop.Other.Price
    }
    if found := (Other{}); ok { found.Price() } //> calls shop.Other.Price
    found.Price() //> calls shop.Item.Price
    for _, row := range []struct{ want Other }{{}} { row.want.Price() } //> calls shop.Other.Price
    go func(found Other) { found.Price() }(Other{}) //> calls shop.Other.Price
}
""")


def test_embedding_promotes_methods():
    check_module("""
--- a.go
package shop
import "sync"
type Base struct{}
func (b Base) ID() {}
func (b Base) Name() {}
type User struct {
    *Base //> inherits shop.Base
    sync.Mutex
}
func (u User) Name() { //> overrides shop.Base.Name
    u.ID() //> calls shop.Base.ID
    u.Name() //> calls shop.User.Name
    u.Base.Name() //> calls shop.Base.Name
    u.Lock()
}
type Door struct{}
func (Door) Lock() {}
""")


def test_generics_carry_their_arguments():
    check_module("""
--- a.go
package shop
type Item struct{}
func (Item) Price() {}
type Box[T any] struct{ held T }
func (b *Box[T]) Get() T { return b.held }
type List[T any] []T
func First[T any](all []T) T { return all[0] }
func Zero[T any](n int) (none T) { return }
func use(box Box[Item], items []Item, list List[Item]) {
    box.Get().Price() //> calls shop.Box.Get, calls shop.Item.Price
    First(items).Price() //> calls shop.First, calls shop.Item.Price
    Zero[Item](1).Price() //> calls shop.Zero, calls shop.Item.Price
    list[0].Price() //> calls shop.Item.Price
}
""")


INTERFACES = """
--- io/io.go
package io
type Key string
type Reader interface { Read(key Key, n int) ([]byte, error) }
type Closer interface { Close() }
type Both interface { Reader; Closer }
type sealed interface { seal() }
--- disk/types.go
package disk
type File struct{} //> implements io.Reader, implements io.Closer, implements io.Both
type Wrapped struct{ File } //> implements io.Reader, implements io.Closer, implements io.Both
type Copy File
type Handle int //> implements io.Closer
type Wrong struct{}
--- disk/methods.go
package disk
import "example.com/shop/io"
func (File) Read(k io.Key, size int) (b []byte, err error) { return } //> overrides io.Reader.Read
func (*File) Close() {} //> overrides io.Closer.Close
func (Handle) Close() {} //> overrides io.Closer.Close
func (Wrong) Read(k io.Key, size string) ([]byte, error) { return nil, nil }
func (Wrong) seal() {}
func use(both io.Both) { both.Close() } //> calls io.Closer.Close
"""


def test_interfaces_are_implemented_by_having_their_methods():
    check_module(INTERFACES)


def test_a_changed_method_in_another_file_resolves_its_type_again():
    files = split(MODULE + INTERFACES)
    project = project_of(files)
    before = project.resolve("disk/types.go")
    edited = files["disk/methods.go"].replace("(Handle) Close()", "(Handle) Close(force bool)")
    change = project.update({"disk/methods.go": parse("disk/methods.go", edited.encode())})
    assert change.affects("disk/types.go", before.reads)
    lost = set(before.edges) - set(project.resolve("disk/types.go").edges)
    assert [(e.source, e.target) for e in lost] == [("disk/types.go::Handle", "io/io.go::Closer")]


def test_literal_keys_are_fields_or_expressions():
    check_module("""
--- a.go
package shop
const Size = 1
type Box struct{ Size int }
var boxes = []Box{ //> references shop.Box
    {Size: 1}, //> references shop.Box.Size
}
var names = map[int]string{Size: "one"} //> references shop.Size
""")


def test_definitions_have_signatures_docs_and_test_marks():
    found = symbols("""
--- pay/pay_test.go
package pay
// Charge takes money.
// It may fail.
//
//go:noinline
func (c *Card) Charge(
    cents int,
) error { return nil }
func TestCharge(t *testing.T) {}
func Testify() {}
func TestMain(m *testing.M) {}
""")
    charge = found["pay.Card.Charge"]
    assert (charge.kind, charge.line, charge.doc) == ("method", 6, "Charge takes money.")
    assert charge.signature == "func (c *Card) Charge(cents int) error"
    assert [each.name for each in found.values() if each.is_test] == ["TestCharge"]


def test_a_generated_sum_of_thousands_of_terms_is_read():
    terms = " +\n".join(['"a"'] * 3000)
    check_module(
        f"--- a.go\npackage shop\nfunc f() {{}}\nvar s = f() + //> calls shop.f\n{terms}\n"
    )


def test_a_literal_that_handles_a_route_owns_its_calls():
    source = """
--- a.go
package a
func load() {}
func main() { mux.HandleFunc("GET /orders", auth(func() { load() })) }
"""
    sources = [each.source for each in resolved(source)["a.go"].edges]
    assert sources == ["a.go::main.HandleFunc GET /orders"]


def test_a_type_is_compared_only_with_interfaces_that_it_may_satisfy():
    """What one file's result rests on does not grow with the interfaces that share `Close`."""

    def resolve_one_of(count):
        files = {
            f"p{n}/a.go": f"package p\ntype I interface{{ Close(); M{n}() }}\ntype S struct{{}}\n"
            f"func (S) Close() {{}}\nfunc (S) M{n}() {{}}\n"
            for n in range(count)
        }
        return project_of(files).resolve("p0/a.go")

    few, many = resolve_one_of(2), resolve_one_of(40)
    assert [each.target for each in many.edges if each.kind == "implements"] == ["p0/a.go::I"]
    assert len(many.reads) == len(few.reads)
