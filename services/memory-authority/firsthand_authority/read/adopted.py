"""Lists what memory holds from a repository's files, so that `adopt` can end what has left them."""

from firsthand.messages.adoption import ListAdoptedRequest, ListAdoptedResponse
from firsthand_authority.access import scopes
from firsthand_authority.storage import changes, episodes
from firsthand_authority.storage.store import Store


def list_adopted(store: Store, request: ListAdoptedRequest) -> ListAdoptedResponse:
    with store.reading() as tx:
        reader = scopes.reader(tx, request)
        here = reader.joins.members(reader.repository) if reader.repository else ()
        # Each machine has its own personal files.
        conversations = {
            key: conversation
            for key, conversation, audience, ref in episodes.from_files(tx, reader.audiences, here)
            if not audience.startswith("user:") or ref.startswith(f"{reader.machine}:")
        }
        return ListAdoptedResponse(conversations=conversations, epoch=changes.epoch(tx))
