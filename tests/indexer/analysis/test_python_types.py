"""How a Python receiver comes by its type."""

from textwrap import dedent

from tests.indexer.analysis.marked import check

LIBRARY = """\
--- lib.py
class Cat:
    def pop(self): ...
class Dog:
    def pop(self): ...
--- m.py
import contextlib, functools
import typing as t
from lib import Cat, Dog
"""


def check_with_pets(source):
    """`pop` is never guessed, so each of its edges comes from a type."""
    check(LIBRARY + dedent(source))


def test_annotations():
    check_with_pets("""
    Pet = t.Union[Cat, Dog]
    def f(a: Cat, b: "t.Optional[Dog]", c: Pet, d: type[Cat], e: t.Annotated[Dog, 1], *rest: Cat):
        a.pop()         #> calls lib.Cat.pop
        b.pop()         #> calls lib.Dog.pop
        c.pop()         #> calls lib.Cat.pop, calls lib.Dog.pop
        d().pop()       #> calls lib.Cat, calls lib.Cat.pop
        e.pop()         #> calls lib.Dog.pop
        rest[0].pop()   #> calls lib.Cat.pop
    def g(x: t.Any, make: t.Callable[[], Dog]):
        x.pop()
        t.cast("Cat", x).pop()  #> calls lib.Cat.pop
        make().pop()            #> calls lib.Dog.pop
    """)


def test_a_receiver_of_many_types_is_a_guess():
    check_with_pets("""
    class Fox:
        def pop(self): ...
    def f(x: Cat | Dog | Fox):
        x.pop()     #> calls? lib.Cat.pop, calls? lib.Dog.pop, calls? m.Fox.pop
    """)


def test_assignments_follow_the_flow():
    check_with_pets("""
    def f(flag, unknown):
        x = Cat()       #> calls lib.Cat
        if flag:
            x = Dog()   #> calls lib.Dog
            x.pop()     #> calls lib.Dog.pop
            return
        x.pop()         #> calls lib.Cat.pop
        if flag:
            x = Dog()   #> calls lib.Dog
        x.pop()         #> calls lib.Cat.pop, calls lib.Dog.pop
        x = unknown
        x.pop()
    """)


def test_tests_of_type_narrow_and_then_stop():
    check_with_pets("""
    def f(x, y, z):
        if isinstance(x, Cat) and x.pop():  #> calls lib.Cat.pop
            x.pop()                         #> calls lib.Cat.pop
        x.pop()
        if not isinstance(y, Dog):
            raise TypeError
        y.pop()                             #> calls lib.Dog.pop
        match z:
            case Cat():
                z.pop()                     #> calls lib.Cat.pop
            case [Dog() as dog]:
                dog.pop()                   #> calls lib.Dog.pop
        try:
            z.pop()
        except Cat as error:
            error.pop()                     #> calls lib.Cat.pop
    """)


def test_attributes_properties_and_descriptors():
    check_with_pets("""
    T = t.TypeVar("T")
    class Field(t.Generic[T]):
        def pop(self): ...
        def __get__(self, instance, owner) -> T: ...
    class Home:
        stated: Cat
        field = Field[Dog]()            #> calls m.Field
        held: Field[Cat]
        def __init__(self, given: Dog):
            self.given = given
            self.late = None
        def start(self):
            self.late = Cat()           #> calls lib.Cat
        @functools.cached_property
        def computed(self):
            return self.given
    class Flat(Home):
        def use(self, unknown):
            self.stated = unknown
            self.stated.pop()           #> calls lib.Cat.pop
            self.given.pop()            #> calls lib.Dog.pop
            self.late.pop()             #> calls lib.Cat.pop
            self.computed.pop()         #> calls lib.Dog.pop
            self.held.pop()             #> calls lib.Cat.pop
    """)


def test_self_and_type_variables():
    check_with_pets("""
    T = t.TypeVar("T")
    class Box(t.Generic[T]):
        def __init__(self, item: T): ...
        def open(self) -> T: ...
        def same(self) -> t.Self: ...
        def older(self: T) -> T: ...
    class Kennel(Box[Dog]):
        def pop(self): ...
    def build(kind: type[T]) -> T: ...
    def first[U](items: list[U]) -> U: ...
    def bounded[B: Cat](pet: B):
        pet.pop()                   #> calls lib.Cat.pop
    def f(kennel: Kennel, cat: Cat):
        kennel.open().pop()         #> calls m.Box.open, calls lib.Dog.pop
        kennel.same().pop()         #> calls m.Box.same, calls m.Kennel.pop
        kennel.older().pop()        #> calls m.Box.older, calls m.Kennel.pop
        Box(cat).open().pop()       #> calls m.Box, calls m.Box.open, calls lib.Cat.pop
        build(Dog).pop()            #> calls m.build, calls lib.Dog.pop
        first([cat]).pop()          #> calls m.first, calls lib.Cat.pop
    """)


def test_with_await_and_iteration():
    check_with_pets("""
    class Door:
        def __enter__(self) -> Cat: ...
        async def __aenter__(self) -> Dog: ...
    @contextlib.contextmanager
    def lent() -> t.Iterator[Dog]: ...
    async def fetch() -> Cat: ...
    async def stream(dog: Dog):
        yield dog
    async def f(door: Door, later: t.Awaitable[Dog]):
        with door as a, lent() as b:    #> calls m.lent
            a.pop()                     #> calls lib.Cat.pop
            b.pop()                     #> calls lib.Dog.pop
        async with door as c:
            c.pop()                     #> calls lib.Dog.pop
        (await fetch()).pop()           #> calls m.fetch, calls lib.Cat.pop
        (await later).pop()             #> calls lib.Dog.pop
        async for d in stream(b):       #> calls m.stream
            d.pop()                     #> calls lib.Dog.pop
    """)


def test_containers_pass_their_items_on():
    check_with_pets("""
    class Pair(t.NamedTuple):
        cat: Cat
        dog: Dog
    def f(cats: list[Cat], dogs: dict[str, Dog], both: tuple[Cat, Dog], pair: Pair):
        cats.pop()
        cats[1:][0].pop()                       #> calls lib.Cat.pop
        dogs.get("a").pop()                     #> calls lib.Dog.pop
        for _, dog in dogs.items():
            dog.pop()                           #> calls lib.Dog.pop
        for _, cat in enumerate(sorted(cats)):
            cat.pop()                           #> calls lib.Cat.pop
        sorted(cats, key=lambda c: c.pop())     #> calls lib.Cat.pop
        _, second = both
        second.pop()                            #> calls lib.Dog.pop
        head, _ = pair
        head.pop()                              #> calls lib.Cat.pop
    """)


def test_overloads_are_chosen_by_their_arguments():
    check_with_pets("""
    @t.overload
    def adopt() -> Cat: ...
    @t.overload
    def adopt(name) -> Dog: ...
    def adopt(name=None): ...
    adopt().pop()       #> calls m.adopt, calls lib.Cat.pop
    adopt("a").pop()    #> calls m.adopt, calls lib.Dog.pop
    """)


def test_a_decorator_may_turn_a_function_into_an_object():
    check_with_pets("""
    def group() -> t.Callable[..., Cat]: ...
    @group()        #> calls m.group
    def cli(): ...
    cli.pop()       #> calls lib.Cat.pop
    """)
