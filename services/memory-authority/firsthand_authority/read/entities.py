"""Opens an entity's card, or lists entities."""

from firsthand import paging
from firsthand.messages.memory import (
    Entity,
)
from firsthand.messages.review import (
    GetEntityRequest,
    ListEntitiesRequest,
    ListEntitiesResponse,
)
from firsthand_authority.access import limits, scopes
from firsthand_authority.derive.entities import Directory
from firsthand_authority.read import public_forms
from firsthand_authority.read.memories import ON_PAGE
from firsthand_authority.storage.store import Store


def get_entity(store: Store, request: GetEntityRequest) -> Entity:
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        directory = Directory(tx, reader)
        root = directory.find(request.entity)
        return public_forms.card(tx, reader, directory, root, reader.date(request.as_of, tx.now))


def list_entities(store: Store, request: ListEntitiesRequest) -> ListEntitiesResponse:
    with store.reading() as tx:
        directory = Directory(tx, scopes.reader(tx, request, request.scope))
        found = directory.matching(limits.tidied(request.query, limits.NAME, "query"))
        page = paging.paginate(found, request.limit, request.page, ON_PAGE)
        return ListEntitiesResponse(
            entities=tuple(public_forms.entity(tx, directory, root) for root in page.items),
            total=page.total,
            next_page=page.next_page,
        )
