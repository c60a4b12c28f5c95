from contextlib import closing

import pytest

from firsthand.home import INDEXER
from firsthand.messages.rooms import RoomMessageRequest, RoomMessageResponse, RoomService
from firsthand.rpc import context, server
from firsthand.rpc.connection import Peer


@pytest.mark.parametrize(("wait", "deadline"), [(0, 30), (-99, 30), (120, 150), (999, 330)])
def test_a_long_poll_is_given_its_own_wait_and_not_the_longest(home, wait, deadline):
    def answer(_request):
        return RoomMessageResponse(remaining=int(context.current().remaining()))

    service = server.Service([RoomService.room_message.to(answer)])
    with server.listening(home, INDEXER, service), closing(Peer(home, INDEXER)) as peer:
        given = peer.call(RoomService.room_message, RoomMessageRequest(wait_seconds=wait))
    # gRPC rounds a deadline up.
    assert deadline - 25 < given.remaining <= deadline + 2
