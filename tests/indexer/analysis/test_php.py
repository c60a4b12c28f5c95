from tests.indexer.analysis.marked import check, resolved, symbols

LIBRARY = """
--- lib.php
<?php
namespace Lib;
class Job {
    const LIMIT = 1;
    public static function make(): static { }
    public function run() { return $this; }
}
class Task { public function run() {} public function stop() {} }
function helper() {}
"""


def test_names_follow_the_namespace_and_its_imports():
    check(
        LIBRARY
        + r"""
--- global.php
<?php
function shared() {}
class Job {}
--- app.php
<?php
namespace App;
use Lib\{Job, Task as Chore}; //> imports Lib.Job, imports Lib.Task
use function Lib\helper; //> imports Lib.helper
use Lib as L;
new Job(); //> calls Lib.Job
new chore(); //> calls Lib.Task
new \Job(); //> calls global.Job
new L\Task(); //> calls Lib.Task
new Task();
helper(); //> calls Lib.helper
\Lib\helper(); //> calls Lib.helper
shared(); //> calls global.shared
strlen('a');
"""
    )


def test_static_calls_inheritance_and_traits():
    check(r"""
--- a.php
<?php
namespace A;
interface Runs { function run(); }
trait Loud { function say() {} function log() {} }
trait Quiet { function say() {} }
class Base { function log() {} static function make(): static {} function __construct() {} }
class Child extends Base implements Runs { //> inherits A.Base, implements A.Runs
    use Loud, Quiet { //> inherits A.Loud, inherits A.Quiet
        Quiet::say insteadof Loud; Loud::say as shout;
    }
    function __construct() { parent::__construct(); } //> calls A.Base.__construct
    function run() { //> overrides A.Runs.run
        $this->log(); //> calls A.Loud.log
        parent::log(); //> calls A.Base.log
        $this->say(); //> calls A.Quiet.say
        $this->shout(); //> calls A.Child.shout, calls A.Loud.say
        self::make(); //> calls A.Base.make
        new static(); //> calls A.Child
    }
}
Child::make()->run(); //> calls A.Base.make, calls A.Child.run
$odd = new class extends Base { function go() {} }; //> inherits A.Base
$odd->log(); //> calls A.Base.log
""")


def test_receivers_are_typed_by_declarations_docblocks_and_assignments():
    check(
        LIBRARY
        + r"""
--- app.php
<?php
namespace Lib;
class App {
    /** @var array<string, Task> */
    private array $tasks;
    private $untyped;
    function __construct(private ?Job $run, Task $task) { $this->untyped = $task; }
    function run() {}
    /**
     * @param Job[] $jobs
     * @param Missing $task
     * @return Task|null
     */
    function go(array $jobs, Task $task, \PDO $db, $any) {
        $this->run?->run()->run(); //> calls Lib.Job.run
        $this->run(); //> calls Lib.App.run
        $this->untyped->run(); //> calls Lib.Task.run
        $this->tasks['a']->run(); //> calls Lib.Task.run
        foreach ($jobs as $key => $job) { $job->run(); } //> calls Lib.Job.run
        $this->go()->run(); //> calls Lib.App.go, calls Lib.Task.run
        $db->run();
        $any->stop(); //> calls? Lib.Task.stop
        $seen = fn() => $task->run(); //> calls Lib.Task.run
        $unseen = function () use ($job) { $task->stop(); }; //> calls? Lib.Task.stop
        /** @var Task $typed */
        $typed = $db->fetch();
        $typed->run(); //> calls Lib.Task.run
        $task = Job::make(); //> calls Lib.Job.make
        $task->run(); //> calls Lib.Job.run
        try {} catch (Task $error) { $error->run(); } //> calls Lib.Task.run
    }
}
"""
    )


def test_branches_and_instanceof():
    check(
        LIBRARY
        + r"""
--- app.php
<?php
namespace Lib;
class App {
    private Job $held;
    function go(Job $job, $any) {
        if ($job instanceof Task) { $job->run(); } //> calls Lib.Task.run
        $job->run(); //> calls Lib.Job.run
        $job instanceof Task && $job->run(); //> calls Lib.Task.run
        if ($this->held instanceof Task) { $this->held->run(); } //> calls Lib.Task.run
        $this->held->run(); //> calls Lib.Job.run
        if (!$any instanceof Task) { return; }
        $any->run(); //> calls Lib.Task.run
        if ($job) { $either = $job; } else { $either = $any; }
        $either->run(); //> calls Lib.Job.run, calls Lib.Task.run
    }
}
"""
    )


def test_templates_carry_a_class_through_a_container():
    check(
        LIBRARY
        + r"""
--- app.php
<?php
namespace Lib;
/**
 * @template T
 * @param class-string<T> $id
 * @return T
 */
function service(string $id) {}
/** @template T */
class Store { /** @return T */ function find() {} }
/** @extends Store<Job> */
class Jobs extends Store {}
service(Task::class)->run(); //> calls Lib.service, calls Lib.Task.run
(new Jobs)->find()->run(); //> calls Lib.Jobs, calls Lib.Store.find, calls Lib.Job.run
"""
    )


def test_constants_and_callable_arrays_are_references():
    check(
        LIBRARY
        + r"""
--- routes.php
<p><?php
echo Lib\Job::LIMIT; //> references Lib.Job, references Lib.Job.LIMIT
route([Lib\Task::class, 'stop']); //> references Lib.Task, references Lib.Task.stop
?></p>
"""
    )


def test_definitions_have_signatures_docs_and_test_marks():
    found = symbols(r"""
--- CartTest.php
<?php
namespace Shop\Tests;
class CartTest {
    /**
     * Sums the items.
     *
     * @return void
     */
    #[Test]
    public function sums(int $n = 1): void {}
    public function testEmpty() {}
    public function helper() {}
}
""")
    sums = found["Shop.Tests.CartTest.sums"]
    assert (sums.signature, sums.doc) == (
        "public function sums(int $n = 1): void",
        "Sums the items.",
    )
    assert [each.name for each in found.values() if each.is_test] == ["sums", "testEmpty"]


def test_a_closure_that_handles_a_route_owns_its_calls():
    source = "--- a.php\n<?php function load() {}\nRoute::get('/orders', fn() => load());\nload();"
    sources = [each.source for each in resolved(source)["a.php"].edges]
    assert sources == ["a.php::get /orders", "a.php::"]


def test_magic_members_that_the_source_describes_carry_types():
    check("""
--- a.php
<?php
use Illuminate\\Database\\Eloquent\\Model;
class Mailer { function send() {} }
class Other { function send() {} function pay() {} }
class Mail { static function getFacadeAccessor() { return Mailer::class; } }
/**
 * @property-read Mailer $mailer
 * @method static Other other(int $a)
 */
class Order extends Model { function pay() {} function scopeOpen($query) {} }
Mail::send(); //> calls a.Mailer.send
Order::where('a')->open()->first()->pay(); //> calls a.Order.scopeOpen, calls a.Order.pay
foreach (Order::all() as $order) $order->mailer->send(); //> calls a.Mailer.send
Order::other(1)->send(); //> calls a.Other.send
app(Mailer::class)->send(); //> calls a.Mailer.send
$queue[] = new Other; //> calls a.Other
$queue[0]->send(); //> calls a.Other.send
""")


def test_pest_tests_are_marked_and_phpunit_tests_use_their_set_up():
    text = """
--- tests/a.php
<?php
it('adds up', fn () => 1);
class Base { function setUp() {} }
class CartTest extends Base { function testAdds() {} } //> uses_fixture tests.a.Base.setUp
"""
    check(text)
    assert symbols(text)["tests.a.adds up"].is_test


def test_a_pair_that_is_taken_apart_gives_each_variable_its_own_type():
    check("""
--- pair.php
<?php
class Cart { function add() {} }
class Log { function add() {} }
function both() { return [new Cart(), new Log()]; } //> calls pair.Cart, calls pair.Log
list($cart, $log) = both(); //> calls pair.both
$cart->add(); //> calls pair.Cart.add
[, $second] = both(); //> calls pair.both
$second->add(); //> calls pair.Log.add
""")
