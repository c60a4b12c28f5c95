from contextlib import closing

import pytest

from tests.authority.fixture import Authority


@pytest.fixture
def authority(tmp_path):
    with closing(Authority(tmp_path / "home")) as opened:
        yield opened


@pytest.fixture
def other(tmp_path):
    """A second, separate store."""
    with closing(Authority(tmp_path / "other")) as opened:
        yield opened
