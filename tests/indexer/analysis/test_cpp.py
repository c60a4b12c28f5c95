"""A `?` marks a guess, and in C++ every edge is one."""

from tests.indexer.analysis.marked import check, symbols


def test_c_and_cpp_call_each_other():
    check("""
--- list.h
typedef struct list { int size; } list;
list *list_new(void);
#define LIST_SIZE(l) ((l)->size)
--- list.c
static void grow(void) {}
list *list_new(void) { grow(); } //> calls list.grow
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


def test_a_test_has_its_signature_doc_and_mark():
    found = symbols("--- a.cc\n// Adds.\nTEST(Sum, Adds) {}\n")["a.Sum_Adds"]
    assert (found.signature, found.doc, found.is_test) == ("TEST(Sum, Adds)", "Adds.", True)
