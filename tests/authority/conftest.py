from contextlib import closing

import pytest

from tests.authority.fixture import Authority, emptied


def pytest_generate_tests(metafunc):
    """A test that uses `authority` runs on both back ends, unless it is marked `sqlite_only`."""
    if "back_end" in metafunc.fixturenames:
        marked = metafunc.definition.get_closest_marker("sqlite_only")
        metafunc.parametrize("back_end", ["sqlite"] if marked else ["sqlite", "postgresql"])


@pytest.fixture(scope="session")
def reused_database(postgres):
    """Emptying the tables is far quicker than making them for each test."""
    with postgres.database() as url:
        yield url


@pytest.fixture
def database(back_end, request):
    """The URL for `[database]`; empty for SQLite."""
    return emptied(request.getfixturevalue("reused_database")) if back_end == "postgresql" else ""


@pytest.fixture
def authority(tmp_path, database):
    with closing(Authority(tmp_path / "home", database=database)) as opened:
        yield opened


@pytest.fixture
def other(tmp_path):
    """A second, separate store, always in SQLite."""
    with closing(Authority(tmp_path / "other")) as opened:
        yield opened
