from contextlib import ExitStack

import pytest

from tests.indexer.domains.runtime import application


@pytest.fixture
def indexed_application(home, tmp_path):
    with ExitStack() as stack:
        yield lambda files: stack.enter_context(application(home, tmp_path, files))
