"""Python's imports and scopes."""

import pytest

from tests.indexer.analysis.marked import check, symbols


def test_re_exports_aliases_and_package_attributes():
    check("""
    --- src/shop/__init__.py
    from .cart import total as total
    from . import tax
    --- src/shop/cart.py
    def total(): ...
    --- src/shop/tax.py
    def rate(): ...
    --- src/shop/deep/rules.py
    from ..cart import total as add_up
    from .. import tax
    add_up(tax.rate())          #> calls shop.cart.total, calls shop.tax.rate
    --- tests/test_shop.py
    import shop
    import shop.deep.rules
    import shop.cart as basket
    shop.total()                #> calls shop.cart.total
    shop.tax.rate()             #> calls shop.tax.rate
    basket.total()              #> calls shop.cart.total
    shop.deep.rules.add_up()    #> calls shop.cart.total
    shop.missing()
    """)


def test_imports_and_references_are_edges():
    check("""
    --- lib.py
    LIMIT = 3
    class Job:
        retries = 0
    __all__ = ["Job"]               #> references lib.Job
    --- app.py
    import lib                      #> imports lib
    from lib import Job, LIMIT      #> imports lib, imports lib.Job, imports lib.LIMIT
    from unittest import mock
    def run(job: "Job"):            #> references lib.Job
        most = LIMIT                #> references lib.LIMIT
        print(most)
        print(f"{job.retries}")     #> references lib.Job.retries
    def all_of() -> "list[Job]":    #> references lib.Job
        return [Job(retries=1)]     #> calls lib.Job, references lib.Job.retries
    mock.patch("lib.Job.retries")   #> references lib.Job.retries
    """)


def test_star_imports_follow_all_and_the_last_one_wins():
    check("""
    --- first.py
    def shared(): ...
    def only_first(): ...
    def _private(): ...
    --- second.py
    __all__ = ["shared"]
    def shared(): ...
    def unlisted(): ...
    --- app.py
    from os.path import *
    from first import *
    from second import *
    shared()        #> calls second.shared
    only_first()    #> calls first.only_first
    unlisted()
    _private()
    join()
    """)


def test_cycles_of_imports_bases_and_values_end():
    check("""
    --- a.py
    from b import *
    from b import loop, B
    class A(B): ...
    x = y
    y = x
    def f(): return f().g()     #> calls a.f
    x.run(loop(), nowhere(), A().missing())    #> calls a.A
    --- b.py
    from a import *
    from a import loop, A
    class B(A): ...
    """)


def test_several_roots_and_namespace_packages():
    check("""
    --- pyproject.toml
    [tool.pytest.ini_options]
    pythonpath = ["one", "two"]
    --- one/company/left.py
    def go(): ...
    --- two/company/right.py
    def go(): ...
    --- services/billing/billing/__init__.py
    def charge(): ...
    --- examples/celery/task.py
    from celery import Celery
    Celery()
    --- tools/json.py
    def loads(): ...
    --- tools/run.py
    import json
    import billing
    from company import left, right
    left.go()           #> calls company.left.go
    right.go()          #> calls company.right.go
    billing.charge()    #> calls billing.charge
    json.loads()
    """)


def test_the_nearest_of_two_packages_with_one_name_is_meant():
    check("""
    --- a/app/__init__.py
    def first(): ...
    --- b/app/__init__.py
    def second(): ...
    --- b/tests/test_app.py
    import app
    app.second()    #> calls app.second
    app.first()
    """)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("setup.cfg", "[options]\npackage_dir =\n    = lib"),
        ("setup.cfg", "[options.packages.find]\nwhere = lib"),
        ("pyproject.toml", "[tool.setuptools.packages.find]\nwhere = ['lib']"),
        ("pyproject.toml", "[tool.poetry]\npackages = [{include = 'ns', from = 'lib'}]"),
    ],
)
def test_a_configured_root_names_its_modules(name, text):
    assert "ns.core.f" in symbols(f"--- {name}\n{text}\n--- lib/ns/core.py\ndef f(): ...\n")


@pytest.mark.parametrize("text", ["[[[", "tool = 3", "[tool]\npytest = [1, {a = 2}]", "\0"])
@pytest.mark.parametrize("name", ["pyproject.toml", "setup.cfg"])
def test_a_broken_configuration_is_ignored(name, text):
    assert "core.f" in symbols(f"--- {name}\n{text}\n--- core.py\ndef f(): ...\n")


def test_local_names_shadow_and_class_names_are_skipped():
    check("""
    --- m.py
    def work(): ...
    def by_parameter(work): work()
    def by_assignment(thing):
        work = thing
        work()
    def by_comprehension(items):
        [work() for work in items]
        work()                      #> calls m.work
        return lambda work: work()
    def by_nesting():
        def inner(): work()         #> calls m.by_nesting.work
        def work(): ...
    def before_its_definition():
        return [*later()]           #> calls m.later
    def later(): ...
    class C:
        def work(self): work()      #> calls m.work
    """)


def test_either_of_two_conditional_definitions_may_run():
    check("""
    --- fast.py
    def parse(): ...
    --- m.py
    try:
        from fast import parse
    except ImportError:
        def parse(): ...
    parse()     #> calls fast.parse, calls m.parse
    try:
        from functools import cache
    except ImportError:
        def cache(): ...
    cache()     #> calls? m.cache
    """)


def test_decorators_are_calls_and_aliases_lead_on():
    check("""
    --- m.py
    def plain(f): ...
    def route(path): ...
    @plain          #> calls m.plain
    @route("/")     #> calls m.route
    def view(): ...
    index = view
    view()          #> calls m.view
    index()         #> calls m.index, calls m.view
    --- legacy.py
    import m
    view = m.view
    view()          #> calls legacy.view, calls? m.view
    """)


def test_inheritance_follows_the_method_resolution_order():
    check("""
    --- m.py
    class Base:
        def __init__(self): ...
        def save(self): ...
        @classmethod
        def make(cls): return cls()     #> calls m.Base
    class Left(Base): ...               #> inherits m.Base
    class Right(Base):                  #> inherits m.Base
        def save(self): ...             #> overrides m.Base.save
    class Both(Left, Right):            #> inherits m.Left, inherits m.Right
        def __init__(self):
            super().__init__()          #> calls m.Base.__init__
            self.save()                 #> calls m.Right.save
        @classmethod
        def again(cls):
            cls.make().save()           #> calls m.Base.make, calls m.Right.save
    """)


def test_an_unknown_receiver_is_a_guess_only_for_a_rare_name():
    check("""
    --- m.py
    import requests
    class Store:
        def get(self): ...
        def compact(self): ...
        def run(self): ...
    class A:
        def run(self): ...
    class B:
        def run(self): ...
    class C:
        def run(self): ...
    def use(thing):
        thing.compact()     #> calls? m.Store.compact
        thing.get()
        thing.run()
        requests.compact()
        "text".compact()
    --- views.py
    from orm import load
    from m import Store
    def view(thing):
        load(Store).compact()   #> calls? m.Store.compact
        thing.run()             #> calls? m.Store.run
    --- unrelated.py
    from orm import load
    load().compact()
    --- tests/test_m.py
    class Fake:
        def compact(self): ...
    """)


def test_an_uncalled_member_is_a_guess_only_if_it_is_the_only_one():
    check("""
    --- m.py
    class A:
        only = shared = _private = 1
    class B:
        shared = 1
    --- use.py
    def use(thing):
        return thing.only, thing.shared, thing._private     #> references? m.A.only
    """)


def test_fixtures_are_used_and_give_their_types():
    check("""
    --- app.py
    class App:
        def client(self) -> "Client": ...
    class Client:
        def get(self): ...
    --- plugin.py
    import pytest
    @pytest.fixture(name="clock")
    def make_clock(): ...
    --- tests/conftest.py
    import pytest
    from app import App
    pytest_plugins = ["plugin"]
    @pytest.fixture
    def app():
        yield App()                 #> calls app.App
    @pytest.fixture
    def client(app):                #> uses_fixture tests.conftest.app
        return app.client()         #> calls app.App.client
    --- tests/test_a.py
    import pytest
    @pytest.fixture
    def client(client):             #> uses_fixture tests.conftest.client
        return client
    def test_get(client, tmp_path): #> uses_fixture tests.test_a.client
        client.get()                #> calls app.Client.get
    @pytest.mark.usefixtures("clock")   #> uses_fixture plugin.make_clock
    @pytest.mark.parametrize("app", [1])
    def test_supplied(app): ...
    def not_a_test(client):
        client.get()
    --- test_b.py
    import pytest
    @pytest.fixture(autouse=True)
    def clean(): ...
    class Base:
        def setUp(self): ...
    class TestIt(Base):
        def test_it(self): ...  #> uses_fixture test_b.clean, uses_fixture test_b.Base.setUp
    """)
