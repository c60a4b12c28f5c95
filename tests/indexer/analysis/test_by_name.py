"""A `?` marks a guess, and in these languages every edge is one."""

import pytest

from tests.indexer.analysis.marked import check, symbols


def test_c_and_cpp_call_each_other():
    check("""
--- list.h
typedef struct list { int size; } list;
list *list_new(void);
#define LIST_SIZE(l) ((l)->size)
--- list.c
static void grow(void) {}
list *list_new(void) { grow(); } //> calls? list.grow
--- other.c
static void grow(void) {}
--- db.h
namespace kv {
class EXPORT Store { public: virtual int Get(int key) = 0; };
class Disk : public Store { int Get(int key) override; void Sync(); }; //> inherits? db.kv.Store
}
--- disk.cc
namespace kv {
void Disk::Sync() {}
int Disk::Get(int key) { //> overrides? db.kv.Store.Get
  Sync(); //> calls? disk.kv.Disk.Sync
  Store *store = new Disk(); //> calls? db.kv.Disk
  store->Get(1); //> calls? db.kv.Store.Get
  return LIST_SIZE(list_new()); //> calls? list.LIST_SIZE, calls? list.list_new
}
}
""")


@pytest.mark.parametrize(
    ("path", "source", "name", "signature"),
    [
        ("a.cc", "// Adds.\nTEST(Sum, Adds) {}", "a.Sum_Adds", "TEST(Sum, Adds)"),
    ],
)
def test_definitions_have_signatures_docs_and_test_marks(path, source, name, signature):
    found = symbols(f"--- {path}\n{source}\n")[name]
    assert (found.signature, found.doc, found.is_test) == (signature, "Adds.", True)


def test_a_struct_and_its_typedef_are_one_definition():
    found = symbols("--- a.c\ntypedef struct a { int b; } a;\ntypedef struct { int d; } c;\n")
    kinds = {name: each.kind for name, each in found.items()}
    assert kinds == {
        "a": "module",
        "a.a": "struct",
        "a.a.b": "attribute",
        "a.c": "struct",
        "a.c.d": "attribute",
    }
