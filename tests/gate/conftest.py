import pytest

from tests.gate.fixture import WORDS_ONLY, running


@pytest.fixture
def words(home):
    """A gate with no models."""
    with running(home, WORDS_ONLY) as memory:
        yield memory


@pytest.fixture
def memory(home):
    """A gate with the real models, which a process loads once."""
    with running(home) as memory:
        yield memory.loaded()
