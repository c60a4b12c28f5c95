import pytest

from tests.indexer.analysis.marked import check, symbols


def test_paths_follow_modules_imports_and_globs():
    check("""
--- src/lib.rs
mod shape; //> imports src.shape.mod
#[path = "os/unix.rs"]
mod sys; //> imports src.os.unix
pub use shape:: //> imports src.shape.mod
    disc::{self as round, area}; //> imports src.shape.disc, imports src.shape.disc.area
fn helper() {}
--- src/os/unix.rs
pub fn open() { super::helper() } //> calls src.lib.helper
--- src/shape/mod.rs
pub mod disc; //> imports src.shape.disc
fn open() {}
--- src/shape/disc.rs
pub fn area() { crate::sys::open() } //> calls src.os.unix.open
mod tests {
    use super::*;
    fn check(open: fn()) {
        area(); //> calls src.shape.disc.area
        crate::round::area(); //> calls src.shape.disc.area
        open();
        std::fs::area();
    }
}
""")


def test_a_glob_brings_no_private_name():
    check("""
--- lib.rs
mod a { fn run() {} }
mod b { pub fn run() {} }
use a::*;
use b::*;
fn main() { run() } //> calls lib.b.run
""")


def test_a_workspace_names_its_crates_as_cargo_does():
    check("""
--- Cargo.toml
[workspace.dependencies]
base = { package = "shop-core", path = "core" }
--- core/Cargo.toml
[package]
name = "shop-core"
--- core/src/lib.rs
pub fn total() {}
#[macro_export]
macro_rules! log { () => { $crate::total() } } //> calls core.src.lib.total
--- core/tests/it.rs
fn t() { shop_core::total() } //> calls core.src.lib.total
--- app/Cargo.toml
[package]
name = "app"
[dependencies]
base.workspace = true
serde = "1"
--- app/src/main.rs
fn main() {
    base::total(); //> calls core.src.lib.total
    base::log!(); //> calls core.src.lib.log
    serde::total();
}
--- broken/Cargo.toml
package = 3 [
""")


def test_methods_come_from_impls_in_any_file_traits_and_deref():
    check("""
--- lib.rs
mod more;
pub trait Area { fn area(&self) -> u8; fn twice(&self) { self.area(); } } //> calls lib.Area.area
pub struct Disc { len: u8 }
pub struct Named(Disc);
impl std::ops::Deref for Named { type Target = Disc; }
fn main(named: &Named, any: Box<dyn Area>, one: impl Area) {
    named.len(); //> calls more.Disc.len
    named.area(); //> calls more.Disc.area
    Disc::new().twice(); //> calls more.Disc.new, calls lib.Area.twice
    any.area(); //> calls lib.Area.area
    one.area(); //> calls lib.Area.area
    Area::area(&named.0); //> calls more.Disc.area
    named.len.len();
}
--- more.rs
use crate::{Area, Disc};
impl Disc { fn new() -> Self { Self { len: 1 } } fn len(&self) {} } //> calls lib.Disc
impl Area for Disc { //> implements lib.Area
    fn area(&self) -> u8 { 1 } //> overrides lib.Area.area
}
""")


@pytest.mark.parametrize(
    "use",
    [
        "for each in &shop.jobs { each.run() }",
        "shop.jobs.iter().filter(|_| true).for_each(|each| each.run())",
        "shop.jobs.iter().enumerate().map(|(_, each)| each).last()?.run()",
        "if let Some(each) = shop.named.get(1) { each.run() }",
        "shop.shared.lock().unwrap().run()",
        "match shop.state { State::Busy { job, .. } | State::Done(job) => job.run() }",
        "let all: Vec<_> = shop.named.values().collect(); all[0].run()",
        "let mut all = Vec::new(); all.push(Job); all[0].run()",
        "shop.slot.0.run()",
        "let Json(job) = body; job.run()",
        'assert!(matches!(shop.jobs[0].run(), State::Done(_) if true), "{}", 1)',
        'json!({ "a": shop.shared.lock()?.run() })',
        "source.next().unwrap().run()",
    ],
)
def test_types_are_carried_through_containers_patterns_and_macros(use):
    check(f"""
--- lib.rs
use std::{{collections::HashMap, sync::{{Arc, Mutex}}}};
struct Job;
impl Job {{ fn run(&self) {{}} }}
struct Other;
impl Other {{ fn run(&self) {{}} }}
enum State {{ Busy {{ job: Job }}, Done(Job) }}
struct Slot<T>(T);
struct Shop {{
    jobs: Vec<Job>, named: HashMap<u8, Job>, shared: Arc<Mutex<Job>>, state: State, slot: Slot<Job>
}}
fn main<I>(shop: &Shop, body: Json<Job>, source: I) where I: Iterator<Item = Job> {{
    {use} //> calls lib.Job.run
}}
""")


def test_an_unknown_receiver_is_only_guessed():
    check("""
--- lib.rs
struct Job;
impl Job { fn run(&self) {} fn len(&self) {} }
fn main() {
    made_by_a_macro().run(); //> calls? lib.Job.run
    made_by_a_macro().len();
}
""")


def test_a_trait_extends_a_librarys_types_and_every_type():
    check("""
--- lib.rs
use std::process::Command;
trait Shell { fn quiet(&self); fn named() -> Self; }
impl Shell for Command { fn quiet(&self) {} fn named() -> Self {} }
trait Shout { fn shout(&self) {} }
impl<T: std::fmt::Display> Shout for T {}
trait Slug { fn slug(&self); }
impl Slug for str { fn slug(&self) {} }
trait Source {}
trait SourceExt { fn read(&self) {} }
impl<S: Source> SourceExt for S {}
fn main(name: String, source: impl Source, file: std::fs::File) {
    source.read(); //> calls lib.SourceExt.read
    file.read();
    Command::named().quiet(); //> calls lib.Command.named, calls lib.Command.quiet
    name.shout(); //> calls lib.Shout.shout
    name.slug(); //> calls lib.str.slug
}
""")


def test_the_argument_chooses_between_conversions():
    check("""
--- lib.rs
mod a;
mod b;
pub struct Id;
pub struct Row;
fn main(row: Row) {
    Id::from(row); //> calls b.Id.from
    Id::from(unknown()); //> calls? a.Id.from, calls? b.Id.from
}
--- a.rs
impl From<u8> for crate::Id { fn from(n: u8) -> Self {} }
--- b.rs
impl From<crate::Row> for crate::Id { fn from(row: crate::Row) -> Self {} }
""")


def test_items_inside_a_macro_are_defined():
    check("""
--- lib.rs
cfg_net! { pub mod net; }
cfg_if! { if #[cfg(unix)] { fn open() {} } }
fn main() { net::bind(); open() } //> calls net.bind, calls lib.open
--- net.rs
pub fn bind() {}
""")


@pytest.mark.parametrize("mark", ["test", "tokio::test", "rstest", "test_case(1)"])
def test_tests_have_signatures_docs_and_marks(mark):
    found = symbols(f"--- a.rs\n/// Adds.\n#[{mark}]\nfn add(a: u8) -> u8 {{}}\n")["a.add"]
    assert (found.signature, found.doc, found.is_test) == ("fn add(a: u8) -> u8", "Adds.", True)


def test_a_macro_may_write_a_test_and_an_impl_for_anothers_type_is_a_symbol():
    found = symbols("--- a.rs\ncli_test!(adds, || {});\nimpl<T> Sum for Vec<T> { fn f() {} }\n")
    assert found["a.adds"].is_test
    assert found["a.Vec.f"].parent == found["a.impl Sum for Vec<T>"].id
