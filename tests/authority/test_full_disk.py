"""A store that is opened when no file can grow."""

import resource
import shutil
import signal
from contextlib import closing, contextmanager

import pytest

from firsthand.errors import Exhausted
from tests.authority.fixture import Authority

pytestmark = pytest.mark.sqlite_only


@contextmanager
def no_room():
    """A limit on the size of files fails a write as a full disk does, and needs no mount."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize("ending", ["stopped", "killed"])
def test_memory_is_read_until_there_is_room_to_write_again(authority, tmp_path, ending):
    authority.remember("Before.")
    if ending == "stopped":
        authority.close()
    # A copy of an open store is what a kill leaves: the last write is only in the log.
    copy = shutil.copytree(authority.home, tmp_path / "copy")
    with closing(Authority(copy, authority.now)) as restarted:
        with no_room():
            assert restarted.texts() == ["Before."]
            with pytest.raises(Exhausted, match="disk is full"):
                restarted.remember("During.")
            assert restarted.texts() == ["Before."]
        restarted.remember("After.")
        assert restarted.texts() == ["After.", "Before."]
        assert restarted.check_store().problems == ()
