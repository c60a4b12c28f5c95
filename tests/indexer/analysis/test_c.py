import pytest

from tests.indexer.analysis.marked import check, symbols


def test_a_call_reaches_its_own_static_or_what_a_header_declares():
    check("""
--- include/shop/list.h
#include "size.h" //> imports include.shop.size
API int (list_new)(void);
API size_type list_new (void);
--- include/shop/size.h
#define SIZE(grow) grow(list_new()) //> calls src.list.list_new
static inline void check(void) {}
--- src/list.c
static void grow(void) {}
int list_new(void) { grow(); } //> calls src.list.grow
int read(void) {}
--- src/time.h
--- src/main.c
#include <shop/list.h> //> imports include.shop.list
#include <time.h>
static void grow(void) {}
int main(void (*check)(void)) {
  grow(); //> calls src.main.grow
  SIZE(list_new()); //> calls include.shop.size.SIZE, calls src.list.list_new
  check();
  read(); //> calls? src.list.read
}
--- src/other.c
void other(void) { grow(); }
""")


def test_definitions_for_other_systems_and_stand_ins_are_alternatives():
    check("""
--- os.h
void open_all(void);
void poll_all(void);
#ifndef HAVE_STRLCPY
void strlcpy(void);
#endif
#if defined(_WIN32) && !defined(SHIM)
# define unlink _unlink
#else
# define SLEEP() 1
#endif
--- unix/os.c
void open_all(void) {}
--- win/os.c
#include "../os.h"
void open_all(void) { unlink(); } //> calls os.unlink
--- epoll.c
void poll_all(void) {}
--- select.c
void poll_all(void) {}
void strlcpy(void) {}
--- main.c
#include "os.h"
int main(void) {
  open_all(); //> calls unix.os.open_all, calls? win.os.open_all
  poll_all(); //> calls? epoll.poll_all, calls? select.poll_all
  strlcpy(); //> calls? select.strlcpy
  unlink(); //> calls? os.unlink
  SLEEP(); //> calls os.SLEEP
}
""")


def test_fields_are_found_by_type_and_functions_implement_them():
    check("""
--- ops.h
struct ops { int (*open)(void); };
struct other { int (*open)(void); };
typedef struct dev dev_t;
dev_t *find(void);
--- dev.c
#include "ops.h"
struct dev { union { struct ops *ops; }; };
static int disk_open(void) {}
static struct ops disk = { .open = disk_open }; //> overrides ops.ops.open
dev_t *find(void) {
  dev_t *all[2];
  all[0]->ops->open(); //> calls ops.ops.open
  ((struct other *) find())->open(); //> calls dev.find, calls ops.other.open
}
""")


def test_definitions_that_the_grammar_misreads_are_found():
    check("""
--- a.c
API size_type count(int a) { return 0; }
#define TWICE(a) \\
  (a); /* once */ \\
  count(a) //> calls a.count
static void printflike(1, 2)
say(const char *format, ...) { TWICE(1); } //> calls a.TWICE
int main(void) { say(); } //> calls a.say
""")


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("void test_adds(void)", "test_adds"),
        ("TEST(sum, adds)", "sum_adds"),
        ("START_TEST(a)", "a"),
    ],
)
def test_tests_are_marked(heading, name):
    found = symbols(f"--- tests/t.c\n{heading}\n{{ check(); }}\n")[f"tests.t.{name}"]
    assert (found.signature, found.is_test) == (heading, True)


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


def test_a_macro_is_called_as_the_statement_of_an_if_and_as_a_label():
    check("""
--- run.c
#define FAIL_WITH(code) return code
#define CASE_OF(name) case name
int guarded(void) LOCKS_HELD(all);
void step(int);
int run(int code) {
  if (code < 0) FAIL_WITH(1); //> calls run.FAIL_WITH
  while (code > 9)
    FAIL_WITH(2); //> calls run.FAIL_WITH
  switch (code) {
    CASE_OF(1): //> calls run.CASE_OF
    CASE_OF(2): //> calls run.CASE_OF
    {
      step(code);
    }
  }
}
""")


def test_a_list_of_macro_calls_means_the_macro_of_each_file_that_includes_it():
    check("""
--- codes.h
CODE(ADD, 1) //> calls names.CODE, calls sizes.CODE
--- names.c
#define CODE(name, size) #name,
#include "codes.h"
--- sizes.c
#define CODE(name, size) size,
#include "codes.h"
--- other.c
#define CODE(a, b) a
""")


def test_an_opaque_type_leads_to_the_struct_that_another_file_defines():
    check("""
--- api.h
typedef struct Machine Machine;
API Machine* start(void);
API Machine copy;
--- machine.h
#include "api.h"
struct Machine { void (*write)(void); };
--- print.c
#include "machine.h"
void print(Machine* machine) { machine->write(); } //> calls machine.Machine.write
""")
