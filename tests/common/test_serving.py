import gc
import weakref
from contextlib import closing, suppress

import pytest

from firsthand.errors import NotFound
from firsthand.home import INDEXER
from firsthand.messages.rooms import RoomMessageRequest, RoomMessageResponse, RoomService
from firsthand.rpc import context, server
from firsthand.rpc.connection import Peer
from tests.harness import eventually


@pytest.fixture
def without_collector():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("without_collector")
@pytest.mark.parametrize("fails", [False, True])
def test_an_answered_call_is_freed_without_the_cycle_collector(home, fails):
    seen = []

    def answer(_request):
        call = context.current()
        seen.append((weakref.ref(call), call.is_active, call.is_active()))
        if fails:
            raise NotFound("There is no such room.", "Join one.")
        return RoomMessageResponse()

    service = server.Service([RoomService.room_message.to(answer)])
    with server.listening(home, INDEXER, service), closing(Peer(home, INDEXER)) as peer:
        for _ in range(3):
            with suppress(NotFound):
                peer.call(RoomService.room_message, RoomMessageRequest())
        first, is_active, was_active = seen[0]
        eventually(lambda: first() is None, 5)
        assert was_active
        assert not is_active()
