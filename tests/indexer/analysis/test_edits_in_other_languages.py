"""The languages other than Python and TypeScript record all that their answers rest on."""

from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand_indexer.analysis.parsing import parse
from tests.indexer.analysis.marked import project_of, split

FILES = split("""
--- go.mod
module shop
--- io/io.go
package io
type Reader interface { Read() }
type Closer interface { Close(n int) }
type Both interface { Reader; Closer }
func Open() Both { return nil }
--- disk/file.go
package disk
type File struct{ Base }
type Base struct{}
--- disk/use.go
package disk
import "shop/io"
func (Base) Read() { io.Open().Close(1) }
func (f File) Close(n int) { f.Read() }
--- a.php
<?php
namespace A;
trait Runs { function run() { return new Job; } }
class Job { use Runs; }
function make(): Job {}
--- b.php
<?php
use A\\Job;
class Child extends Job { function run() { A\\make()->run()->run(); } }
--- Base.java
package shop;
class Base {
void log(int a) {}
void log() {}
}
class Middle extends Base {}
--- Item.java
class Item extends Middle {
void log() { super.log(1); new Base(); }
}
--- src/lib.rs
mod job;
pub use job::*;
pub trait Runs { fn run(&self) {} }
impl Runs for Job {}
macro_rules! log { () => {} }
--- src/job.rs
use super::*;
pub struct Job { pub next: Box<Job> }
impl Job { fn run(&self) {} }
pub fn make() -> Job { log!(make().next.run()) }
--- src/main.rs
mod job;
fn main() { job::make().run() }
--- job.rb
module Runs; def run = self; end
class Job; include Runs; end
class Job; def stop; end; end
class Queue; def initialize(job) = @job = job; end
class Queue; def drain = @job.run.stop; end
--- use.rb
class Child < Job; def run = super; end
Queue.new(Child.new).drain
--- list.h
#include "size.h"
struct list *list_new(void);
struct list { int (*grow)(void); };
--- size.h
#define SIZE(a) list_new()
--- list.c
struct list *list_new(void) {}
static int SIZE(void) {}
--- main.c
#include "list.h"
int main(void) { SIZE(list_new()->grow()); }
""")
SOURCES = sorted(FILES.keys() - {"go.mod"})


@settings(max_examples=120)
@given(
    st.lists(
        st.tuples(st.sampled_from(SOURCES), st.sets(st.integers(0, 5), max_size=2)), max_size=5
    )
)
def test_after_any_edits_the_answers_equal_a_fresh_project_s(edits):
    files = dict(FILES)
    project = project_of(files)
    held = {path: project.resolve(path) for path in SOURCES}
    for path, dropped in edits:
        lines = FILES[path].split("\n")
        files[path] = "\n".join(line for at, line in enumerate(lines) if at not in dropped)
        change = project.update({path: parse(path, files[path].encode())})
        held |= {p: project.resolve(p) for p, old in held.items() if change.affects(p, old.reads)}
    fresh = project_of(files)
    assert held == {path: fresh.resolve(path) for path in SOURCES}
