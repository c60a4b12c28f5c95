import pytest

from tests.gate.fixture import WORDS_ONLY, in_database, running


@pytest.fixture(params=["embedded", "postgresql"])
def words(home, request):
    """A gate with no models, with each kind of copy."""
    is_shared = request.param == "postgresql"
    database = in_database(request.getfixturevalue("database_url")) if is_shared else ""
    with running(home, database + WORDS_ONLY) as memory:
        yield memory


@pytest.fixture
def memory(home):
    """A gate with the real models, which a process loads once."""
    with running(home) as memory:
        yield memory.loaded()
